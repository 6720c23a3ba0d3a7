"""How much an article is being read, and whether that is rising. All are shares of the site."""

import numpy as np
from numba import njit

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.context import Context
from newsrec_core.meters import HALF_LIVES

SUBJECT = "What is popular now"
NAMES = (
    *(f"popularity_{span}" for span in HALF_LIVES),
    "rise_1m_to_20m",
    "rise_5m_to_2h",
    "rise_20m_to_1d",
)
_SPANS = len(HALF_LIVES)
_SITE = np.zeros(1, np.int32)


def rows(context: Context, articles: Numbers) -> Floats:
    meters, time = context.meters, context.query.time
    return _rows(meters.reads(articles, time), meters.reads(_SITE, time))


@njit(cache=True)
def _rows(reads: Floats, site: Floats) -> Floats:
    table = np.empty((len(NAMES), reads.shape[1]), np.float32)
    for column in range(reads.shape[1]):
        for span in range(_SPANS):
            table[span, column] = reads[span, column] / (site[span, 0] + 1)
        for span in range(_SPANS - 2):
            expected = table[span + 2, column] * site[span, 0]
            table[_SPANS + span, column] = (reads[span, column] + 1) / (expected + 1)
    return table
