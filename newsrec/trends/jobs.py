"""The job that finds trends."""

from datetime import timedelta

from newsrec.scheduling.job import Job
from newsrec.scheduling.queues import LIVE

TRENDS = Job(
    "trends",
    "newsrec.trends.finding.refresh",
    "Finds trending topics and stories",
    every=timedelta(minutes=1),
    queue=LIVE,
    task="refresh_trends",
)
