"""The jobs that work out who to follow."""

from datetime import timedelta

from newsrec.scheduling.job import Job

GRAPH_CHANGES = Job(
    "graph_changes",
    "newsrec.who_to_follow.graph_updates.merge",
    "Merges the day’s follows into the triangles",
    every=timedelta(minutes=10),
    task="merge_follows",
)
GRAPH = Job(
    "graph",
    "newsrec.who_to_follow.graph_updates.compute",
    "Computes who to follow, for every reader",
    night_order=80,
)
FOLLOW_MODEL = Job(
    "follow_model",
    "newsrec.who_to_follow.learning.train",
    "Trains the ranker of who to follow",
    night_order=90,
)
