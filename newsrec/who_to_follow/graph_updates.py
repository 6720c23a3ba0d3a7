"""Computes who to follow: in full each night, and for the day's changes every few minutes."""

from newsrec.storage.lease import Lease
from newsrec.who_to_follow.graph import reading, runs, store
from newsrec.who_to_follow.graph.store import GraphPosition
from newsrec.who_to_follow.jobs import GRAPH

LARGE_IMPORT = 1_000_000  # follows; with fewer, each request merges the new ones in itself


def compute(time: int) -> str:
    if (reached := reading.end()) == GraphPosition():
        return "Nobody follows anyone"
    with Lease("graph").taken(wait=True):
        triangles = runs.in_full(reached)
    return f"Follows: {len(triangles.counts):,}. Triangles: {triangles.total:,}."


def merge(time: int) -> str:
    with Lease("graph").taken(wait=True):
        if (reached := reading.end()) == (store.mark("merge") or GraphPosition()):
            return "No follows have changed"
        triangles = runs.merged(reached)
    return f"Triangles, with the day's changes: {triangles.total:,}"


def settle_after_import() -> None:
    if reading.end().follows - (store.mark("night") or GraphPosition()).follows >= LARGE_IMPORT:
        GRAPH.run()
