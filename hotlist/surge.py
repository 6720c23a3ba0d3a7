"""Finds the article that is being read far more than any other just now."""

from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.article_counters import HALF_LIVES, decayed_one
from newsrec_core.context import Context
from newsrec_core.kernel import kernel

LEAD = 2.0  # times the runner-up's reads
FEWEST_READERS = 3.0
_JUST_NOW = list(HALF_LIVES).index("1m")


def surging(context: Context, articles: Numbers) -> list[int]:
    """Returns the surging article among these as a list of one, or an empty list."""
    counters = context.article_counters
    leader = _far_ahead(articles, counters.recent, counters.last_read, context.query.time)
    return [leader] if leader else []


@kernel()
def _far_ahead(articles: Numbers, recent: Floats, last_read: Integers, time: int) -> int:
    leader, first, second = 0, 0.0, 0.0
    for article in articles:
        reads = decayed_one(recent, last_read, article, _JUST_NOW, time)
        if reads > first:
            leader, first, second = article, reads, first
        else:
            second = max(second, reads)
    return leader if len(articles) > 1 and first >= max(FEWEST_READERS, LEAD * second) else 0
