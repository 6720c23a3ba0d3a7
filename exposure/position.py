"""Separates what a position is worth from what the articles that stood there are worth.

Click rate by position overstates the top, because the best articles are put there. So clicks
are modelled as showings × the position's rate × the article's appeal, and both are fitted in turn.
"""

import numpy as np

from newsrec_core.arrays import Floats
from newsrec_core.article_counters import ASSUMED_CLICK_RATES, ArticleCounters

ROUNDS = 30
PRIOR_SHOWINGS = 200  # how long the assumed rates hold out against a site's own


def click_rates(counters: ArticleCounters) -> Floats:
    """Returns an average article's chance of a click in each band of positions."""
    showings = counters.shown()
    if not showings[0].any():
        return ASSUMED_CLICK_RATES
    articles = np.flatnonzero(showings[1:].any(axis=1)) + 1
    shown, clicked = showings[articles], counters.clicked[articles]
    by_article, by_band = clicked.sum(axis=1), clicked.sum(axis=0)
    level = (by_band.sum() + 1) / (shown.sum(axis=0) @ ASSUMED_CLICK_RATES + 1)
    assumed: Floats = ASSUMED_CLICK_RATES * level
    rates = assumed
    for _ in range(ROUNDS):
        appeal = (by_article + 1) / (shown @ rates + 1)
        rates = (by_band + PRIOR_SHOWINGS * assumed) / (appeal @ shown + PRIOR_SHOWINGS)
    return rates
