"""An article's age, and how its readers took it."""

import numpy as np
from numba import njit

from newsrec_core import worth
from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.meters import Meters
from newsrec_core.time import HOUR

SUBJECT = "The article's age and worth"
NAMES = (
    "hours_old",
    "hours_since_first_read",  # the age, where the time of publication is rough or missing
    "hours_since_last_read",
    "reads",  # against the site's in about a day
    "hot_share",
    "worth",  # of a click on it, against the site's average
)
PRIOR_READS = 10
_NEVER_READ = 1e6


def rows(context: Context, articles: Numbers) -> Floats:
    hot = context.snapshot.hot
    shares = hot.values_of(articles) / (hot.total or 1)
    return _rows(context.meters, articles, context.catalogue.published, shares, context.query.time)


@njit(cache=True)
def _rows(meters: Meters, articles: Numbers, published: Integers, hot: Floats, time: int) -> Floats:
    table = np.empty((len(NAMES), len(articles)), np.float32)
    site_reads = meters.readers[0, EventType.READ.value]
    usual = max((_total_worth(meters, 0) + 1) / (site_reads + 1), worth.BOUNCE)
    for column, article in enumerate(articles):
        reads = meters.readers[article, EventType.READ.value]
        relative = (_total_worth(meters, article) / usual + PRIOR_READS) / (reads + PRIOR_READS)
        values = (
            (time - published[article]) / HOUR,
            (time - meters.first_read[article]) / HOUR if reads else _NEVER_READ,
            (time - meters.last_read[article]) / HOUR if reads else _NEVER_READ,
            reads / (meters.recent[0, -1] + 1),
            hot[column],
            max(relative, 0.05),
        )
        for row, value in enumerate(values):
            table[row, column] = value
    return table


@njit(cache=True, inline="always")
def _total_worth(meters: Meters, row: int) -> float:
    readers, bounced, stayed = meters.readers[row], meters.dwell[row, 0], meters.dwell[row, 1]
    endorsed = readers[EventType.LIKE.value] + readers[EventType.COLLECT.value]
    endorsed += readers[EventType.SHARE.value]
    return float(
        readers[EventType.READ.value]
        + (worth.BOUNCE - 1) * bounced
        + (worth.LONG_READ - 1) * stayed
        + (worth.ENDORSED - 1) * endorsed
        + (worth.DISLIKED - 1) * readers[EventType.DISLIKE.value]
    )
