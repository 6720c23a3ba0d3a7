"""The articles with the highest hot value."""

from newsrec_core.arrays import Numbers
from newsrec_core.context import Context
from newsrec_core.slate import Reason
from newsrec_core.source import Source


def recall(context: Context) -> Numbers:
    return context.eligibility.first(context.snapshot.hot.articles, 200)


HOT = Source(Reason("hot", "On the hot list"), quota=10, recall=recall)
