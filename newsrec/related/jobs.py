"""The jobs that analyse articles and keep related lists current."""

from datetime import timedelta

from newsrec.scheduling.job import Job
from newsrec.scheduling.queues import LIVE

RELATED = Job(
    "related",
    "newsrec.related.turns.catch_up",
    "Waits for related lists to catch up",
    night_order=10,
)
TURN = Job(
    "related_turn",
    "newsrec.related.turns.take_turn",
    "Analyses new articles, and relates them",
    every=timedelta(seconds=10),
    queue=LIVE,
    task="refresh_related",
    before_task="newsrec.related.turns.claim_for_worker",
    on_demand=RELATED,  # which leaves the turns to the worker that has the indexes
)
