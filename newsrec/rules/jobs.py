"""The job that paces must-know stories."""

from datetime import timedelta

from newsrec.scheduling.job import Job
from newsrec.scheduling.queues import LIVE

PACING = Job(
    "pacing",
    "newsrec.rules.pacing.pace",
    "Counts must-know stories’ reach, and paces them",
    every=timedelta(seconds=15),
    queue=LIVE,
    task="pace",
)
