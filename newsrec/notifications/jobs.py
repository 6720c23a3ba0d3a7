"""The job that sends e-mail highlights."""

from datetime import timedelta

from newsrec.scheduling.job import Job

HIGHLIGHTS = Job(
    "highlights",
    "newsrec.notifications.highlights.sending.send_due",
    "Sends the e-mail highlights that are due",
    every=timedelta(minutes=5),
    task="send_highlights",
)
