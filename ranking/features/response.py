"""How readers responded to an article on pages, allowing for where it stood."""

import numpy as np
from numba import njit

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.meters import HALF_LIVES

SUBJECT = "Click rate on pages"
NAMES = (
    "appeal",  # its clicks, against those of an average article in the same positions
    "expected_clicks",  # how much evidence `appeal` has
    "page_traffic",  # the share of the site's reads that are known to come from pages
    *(f"appeal_{span}" for span in HALF_LIVES),  # its share of reads, against that of showings
    *(f"showings_{span}" for span in HALF_LIVES),
)
PRIOR_CLICKS = 3
PRIOR_SITE_READS = 200
_SPANS = len(HALF_LIVES)
_SITE = np.zeros(1, np.int32)


def rows(context: Context, articles: Numbers) -> Floats:
    meters, time = context.meters, context.query.time
    with_site = np.concatenate((articles, _SITE))
    site_reads = meters.readers.item(0, EventType.READ.value)
    return _rows(
        *meters.response(articles, context.snapshot.click_rates),
        meters.clicked[0].sum() / (site_reads + PRIOR_SITE_READS),
        meters.reads(with_site, time),
        meters.showings(with_site, time),
    )


@njit(cache=True)
def _rows(
    clicks: Floats, expected: Floats, page_traffic: float, reads: Floats, showings: Floats
) -> Floats:
    """The last column of `reads` and of `showings` is the whole site's."""
    table = np.empty((len(NAMES), len(clicks)), np.float32)
    for column in range(len(clicks)):
        table[0, column] = (clicks[column] + PRIOR_CLICKS) / (expected[column] + PRIOR_CLICKS)
        table[1, column], table[2, column] = expected[column], page_traffic
        for span in range(_SPANS):
            share = showings[span, column] / (showings[span, -1] + 1e-3)
            lately = (reads[span, column] + PRIOR_CLICKS) / (share * reads[span, -1] + PRIOR_CLICKS)
            table[3 + span, column] = lately if showings[span, -1] else 1
            table[3 + _SPANS + span, column] = share
    return table
