"""Features of how far down an article stands, where impressions don't give their position.

Readers see a page from the top. So an article that is seen among few others stands high, and one
that is only seen among many stands low.
"""

import numpy as np

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.article_counters import HALF_LIVES, SHARED_OUT, ArticleCounters, decayed
from newsrec_core.context import Context
from newsrec_core.kernel import kernel

_SPANS = ("20m", "2h", "1d")  # the longest of HALF_LIVES
SUBJECT = "Its place on other pages"
NAMES = (
    "seen_among",  # the logarithm of the number of articles
    *(f"pages_{span}" for span in _SPANS),  # each page shared out among its articles
    *(f"reads_a_page_{span}" for span in _SPANS),
)
_FIRST = len(HALF_LIVES) - len(_SPANS)


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    if context.article_counters.seen_among[0, 1]:
        _fill(context.article_counters, articles, context.query.time, table)


@kernel(error_model="numpy")
def _fill(counters: ArticleCounters, articles: Numbers, time: int, table: Floats) -> None:
    sums, last = counters.recently_shown[:, SHARED_OUT], counters.last_shown[:, SHARED_OUT]
    site, among = np.zeros(1, np.int32), counters.seen_among
    pages, all_pages = decayed(sums, last, articles, time), decayed(sums, last, site, time)
    reads = decayed(counters.recent, counters.last_read, articles, time)
    for column, article in enumerate(articles):
        usual = among[0, 0] / among[0, 1]
        table[0, column] = (among[article, 0] + usual) / (among[article, 1] + 1)
        for row, span in enumerate(range(_FIRST, _FIRST + len(_SPANS)), 1):
            table[row, column] = pages[span, column] / (all_pages[span, 0] + 1)
            table[row + len(_SPANS), column] = (reads[span, column] + 1) / (pages[span, column] + 1)
