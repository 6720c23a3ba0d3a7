"""Recalls what the whole site is reading just now."""

from newsrec_core.arrays import Numbers
from newsrec_core.context import Context
from newsrec_core.slate import Reason
from newsrec_core.source import Source
from newsrec_core.trails import Kind


def recall(context: Context) -> Numbers:
    return context.tally(Kind.SITE).leaders


TRENDING = Source(Reason("trending", "Trending now"), quota=50, recall=recall)
