"""Recalls what the whole site is reading just now."""

from newsrec_core.arrays import Numbers
from newsrec_core.context import Context
from newsrec_core.recent_reads import Crowd
from newsrec_core.slate import Reason
from newsrec_core.source import Source


def recall(context: Context) -> Numbers:
    return context.read_counts(Crowd.SITE).leaders


TRENDING = Source(Reason("trending", "Trending now"), quota=50, recall=recall)
