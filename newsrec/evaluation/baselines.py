"""The simple lists to compare with. Each is tried at several spans, and its best one counts."""

import numpy as np

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.article_counters import HALF_LIVES
from newsrec_core.context import Context
from newsrec_core.read_counts import SCALES
from newsrec_core.recent_reads import Crowd

HOT, POPULAR, READ_NEXT = "The hot list", "Live popularity", "Read next"
# The name of each row of `scores`.
ROWS = (HOT, *[POPULAR] * len(HALF_LIVES), *[READ_NEXT] * len(SCALES))
DEPTH = 256  # of each list that a baseline draws on
_TIES = list(HALF_LIVES).index("20m")


def recalled(context: Context) -> Numbers:
    """Returns every article that a baseline might put on a page."""
    lists = (
        context.snapshot.hot.articles[:DEPTH],
        context.read_counts(Crowd.SITE).leaders,
        context.read_counts(Crowd.NEXT, _last_read(context)).leaders,
        context.catalogue.everything.as_of(context.query.time)[:DEPTH],
    )
    return np.unique(context.catalogue.known(np.concatenate(lists)))


def scores(context: Context, articles: Numbers) -> Floats:
    """Returns each baseline's score for each article, as [row of `ROWS`, article]."""
    time = context.query.time
    popular = context.article_counters.reads(articles, time)
    followed = context.read_counts(Crowd.NEXT, _last_read(context)).shares(articles, time)
    ties = 1e-3 * popular[_TIES] / (popular[_TIES].sum() + 1)
    return np.vstack((context.snapshot.hot.values_of(articles), popular, followed + ties))


def _last_read(context: Context) -> int:
    return context.reads.item(0) if len(context.reads) else 0
