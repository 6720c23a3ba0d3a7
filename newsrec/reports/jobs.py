"""The jobs that sum the log up for the desk."""

from datetime import timedelta

from newsrec.scheduling.job import Job

ROLLUPS = Job(
    "rollups",
    "newsrec.reports.tail.catch_up",
    "Sums up the log for reports and the desk’s charts",
    every=timedelta(minutes=1),
    task="roll_up",
)
COVERAGE = Job(
    "coverage",
    "newsrec.reports.coverage.record",
    "Measures how widely the day’s pages were spread",
    night_order=110,
)
