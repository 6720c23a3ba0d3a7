"""Features of an article's share of the site's reads, and of whether that is rising."""

import numpy as np

from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.article_counters import HALF_LIVES, decayed
from newsrec_core.context import Context
from newsrec_core.kernel import kernel

SUBJECT = "What is popular now"
NAMES = (
    *(f"popularity_{span}" for span in HALF_LIVES),
    "rise_1m_to_20m",
    "rise_5m_to_2h",
    "rise_20m_to_1d",
)
_SPANS = len(HALF_LIVES)


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    counters = context.article_counters
    _fill(counters.recent, counters.last_read, articles, context.query.time, table)


@kernel(error_model="numpy")
def _fill(recent: Floats, last: Integers, articles: Numbers, time: int, table: Floats) -> None:
    reads = decayed(recent, last, articles, time)
    site = decayed(recent, last, np.zeros(1, np.int32), time)
    for column in range(reads.shape[1]):
        for span in range(_SPANS):
            table[span, column] = reads[span, column] / (site[span, 0] + 1)
        for span in range(_SPANS - 2):
            expected = table[span + 2, column] * site[span, 0]
            table[_SPANS + span, column] = (reads[span, column] + 1) / (expected + 1)
