"""The job that keeps experiments' figures current."""

from datetime import timedelta

from newsrec.scheduling.job import Job
from newsrec.scheduling.queues import LIVE

EXPERIMENTS = Job(
    "experiments",
    "newsrec.experiments.guards.catch_up",
    "Counts experiments, and minds their guards",
    every=timedelta(seconds=15),
    queue=LIVE,
    task="count_experiments",
)
