"""The job that polls feeds."""

from datetime import timedelta

from newsrec.scheduling.job import Job

# It waits on other people's servers, which nothing on the `live` queue may do.
FEEDS = Job(
    "feeds",
    "newsrec.sources.polling.rounds.poll_due",
    "Polls the feeds that are due",
    every=timedelta(minutes=1),
    task="poll_feeds",
)
