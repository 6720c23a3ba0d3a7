"""The articles that were published last, or that are live and were updated last."""

from newsrec_core.arrays import Numbers
from newsrec_core.context import Context
from newsrec_core.slate import Reason
from newsrec_core.source import Source


def recall(context: Context) -> Numbers:
    return context.eligibility.first(context.catalogue.newest(context.query.time), 100)


NEWEST = Source(Reason("newest", "Among the latest"), quota=15, recall=recall)
