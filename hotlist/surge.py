"""Finds the article that is being read far more than any other just now."""

import numpy as np

from newsrec_core.arrays import Numbers, numbers
from newsrec_core.context import Context
from newsrec_core.meters import HALF_LIVES

LEAD = 2.0  # times the runner-up's reads
FEWEST_READERS = 3.0
_JUST_NOW = list(HALF_LIVES).index("1m")


def surging(context: Context, articles: Numbers) -> Numbers:
    """The one such article among these, or none."""
    reads = context.meters.reads(articles, context.query.time)[_JUST_NOW]
    if len(reads) < 2:
        return numbers()
    second, first = np.argpartition(reads, -2)[-2:]
    far_ahead = reads[first] >= max(FEWEST_READERS, LEAD * reads[second])
    return articles[[first]] if far_ahead else numbers()
