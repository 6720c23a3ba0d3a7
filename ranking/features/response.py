"""Features of an article's click rate on pages, allowing for its positions."""

import numpy as np

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.article_counters import (
    HALF_LIVES,
    SEEN,
    SERVED_TO,
    ArticleCounters,
    decayed,
    reports_impressions,
    responses,
)
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.kernel import kernel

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


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    _fill(
        context.article_counters, articles, context.snapshot.click_rates, context.query.time, table
    )


@kernel(error_model="numpy")
def _fill(
    counters: ArticleCounters, articles: Numbers, rates: Floats, time: int, table: Floats
) -> None:
    kind = SEEN if reports_impressions(counters.seen, counters.served) else SERVED_TO
    shown = counters.seen if kind == SEEN else counters.served
    clicks, expected = responses(counters.clicked, shown, articles, rates)
    site_reads = counters.readers[0, EventType.READ.value]
    page_traffic = counters.clicked[0].sum() / (site_reads + PRIOR_SITE_READS)
    with_site = np.zeros(len(articles) + 1, np.int32)
    for column, article in enumerate(articles):
        with_site[column] = article
    reads = decayed(counters.recent, counters.last_read, with_site, time)
    sums, last = counters.recently_shown[:, kind], counters.last_shown[:, kind]
    showings = decayed(sums, last, with_site, time)
    for column in range(len(clicks)):
        table[0, column] = (clicks[column] + PRIOR_CLICKS) / (expected[column] + PRIOR_CLICKS)
        table[1, column], table[2, column] = expected[column], page_traffic
        for span in range(_SPANS):
            share = showings[span, column] / (showings[span, -1] + 1e-3)
            lately = (reads[span, column] + PRIOR_CLICKS) / (share * reads[span, -1] + PRIOR_CLICKS)
            table[3 + span, column] = lately if showings[span, -1] else 1
            table[3 + _SPANS + span, column] = share
