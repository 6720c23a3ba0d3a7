"""The job that sends the weekly mail."""

from datetime import timedelta

from newsrec.scheduling.job import Job

WEEKLY_MAIL = Job(
    "weekly_mail",
    "newsrec.weekly.sending.send_due",
    "Sends last week’s report to those who haven’t had it",
    every=timedelta(minutes=15),
)
