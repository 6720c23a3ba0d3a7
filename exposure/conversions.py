"""Credits each registration and subscription to the article that led to it."""

import numpy as np

from exposure.history import Histories
from newsrec_core.arrays import Numbers
from newsrec_core.event import CONVERSIONS, EventType
from newsrec_core.time import DAY

CREDIT_WITHIN = DAY


def credited_articles(histories: Histories) -> Numbers:
    """Returns each act's article. A conversion that names none gets the last read before it.

    That read may be at the same instant, and at most a day earlier. Without one, the article is 0.
    """
    acts, articles = histories.acts, histories.acts["article"].copy()
    unnamed = np.isin(acts["type"], CONVERSIONS) & (articles == 0)
    if unnamed.any():
        is_read = acts["type"] == EventType.READ.value
        order = np.lexsort((~is_read, acts["time"], histories.reader))
        last = order[np.maximum.accumulate(np.where(is_read[order], np.arange(len(acts)), 0))]
        led = unnamed[order] & is_read[last] & (histories.reader[last] == histories.reader[order])
        led &= acts["time"][order] - acts["time"][last] <= CREDIT_WITHIN
        articles[order[led]] = articles[last[led]]
    return articles
