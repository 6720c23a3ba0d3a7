"""The newest articles of the authors and publishers that the reader follows."""

from newsrec_core.arrays import Numbers
from newsrec_core.context import Context
from newsrec_core.slate import Reason
from newsrec_core.source import Source

SEARCHED = 2000  # of the site's newest


def recall(context: Context) -> Numbers:
    bylines = context.query.reader.circle.bylines
    if not len(bylines):
        return bylines
    newest = context.catalogue.newest(context.query.time)[:SEARCHED]
    return newest.compress(context.catalogue.has_byline(newest, bylines))[:100]


FOLLOWED = Source(Reason("followed", "From an author or publisher you follow"), 10, recall)
