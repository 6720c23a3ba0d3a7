"""An article's age, and how its readers took it."""

import numpy as np
from numba import njit

from newsrec_core import worth
from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.meters import Meters
from newsrec_core.time import HOUR

NAMES = (
    "hours_old",
    "hours_since_first_read",  # the age, where the time of publication is rough or missing
    "hours_since_last_read",
    "reads",  # against the site's in about a day
    "hot_share",
    "worth",  # of a click on it, against the site's average
    "appeal",  # clicks from pages, against those of an average article in the same positions
    "expected_clicks",  # how much evidence `appeal` has
    "page_traffic",  # the share of the site's reads that are known to come from pages
)
PRIOR_READS = 10
PRIOR_CLICKS = 3
_NEVER_READ = 1e6


def rows(context: Context, articles: Numbers) -> Floats:
    meters, hot = context.meters, context.snapshot.hot
    return _rows(
        meters,
        articles,
        context.catalogue.published,
        hot.values_of(articles) / (hot.total or 1),
        *meters.response(articles, context.snapshot.click_rates),
        context.query.time,
    )


@njit(cache=True)
def _rows(
    meters: Meters,
    articles: Numbers,
    published: Integers,
    hot: Floats,
    clicks: Floats,
    expected: Floats,
    time: int,
) -> Floats:
    table = np.empty((len(NAMES), len(articles)), np.float32)
    site_reads = meters.readers[0, EventType.READ.value]
    usual = max((_total_worth(meters, 0) + 1) / (site_reads + 1), worth.BOUNCE)
    for column, article in enumerate(articles):
        reads = meters.readers[article, EventType.READ.value]
        relative = (_total_worth(meters, article) / usual + PRIOR_READS) / (reads + PRIOR_READS)
        table[0, column] = (time - published[article]) / HOUR
        table[1, column] = (time - meters.first_read[article]) / HOUR if reads else _NEVER_READ
        table[2, column] = (time - meters.last_read[article]) / HOUR if reads else _NEVER_READ
        table[3, column] = reads / (meters.recent[0, -1] + 1)
        table[4, column] = hot[column]
        table[5, column] = max(relative, 0.05)
        table[6, column] = (clicks[column] + PRIOR_CLICKS) / (expected[column] + PRIOR_CLICKS)
        table[7, column] = expected[column]
    table[8] = meters.clicked[0].sum() / (site_reads + 200)
    return table


@njit(cache=True)
def _total_worth(meters: Meters, row: int) -> float:
    readers = meters.readers[row]
    endorsed = readers[EventType.LIKE.value] + readers[EventType.COLLECT.value]
    endorsed += readers[EventType.SHARE.value]
    total: float = readers[EventType.READ.value]
    total += (worth.BOUNCE - 1) * meters.dwell[row, 0] + (worth.LONG_READ - 1) * meters.dwell[
        row, 1
    ]
    total += (worth.ENDORSED - 1) * endorsed + (worth.DISLIKED - 1) * readers[
        EventType.DISLIKE.value
    ]
    return total
