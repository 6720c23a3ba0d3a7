"""What others read straight after the article that this reader read last."""

from newsrec_core.arrays import Numbers, numbers
from newsrec_core.context import Context
from newsrec_core.slate import Reason
from newsrec_core.source import Source
from newsrec_core.trails import Kind


def recall(context: Context) -> Numbers:
    if not len(context.reads):
        return numbers()
    return context.tally(Kind.NEXT, int(context.reads[0])).leaders


READ_NEXT = Source(
    Reason("read_next", "Others read this after your last article"), quota=30, recall=recall
)
