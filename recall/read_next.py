"""Recalls what others read straight after the article that this reader read last."""

from newsrec_core.arrays import NO_NUMBERS, Numbers
from newsrec_core.context import Context
from newsrec_core.recent_reads import Crowd
from newsrec_core.slate import Reason
from newsrec_core.source import Source


def recall(context: Context) -> Numbers:
    if not len(context.reads):
        return NO_NUMBERS
    return context.read_counts(Crowd.NEXT, context.reads.item(0)).leaders


READ_NEXT = Source(
    Reason("read_next", "Others read this after your last article"), quota=30, recall=recall
)
