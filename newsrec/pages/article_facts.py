"""Looks up what the counters need to know of articles. They go on while MongoDB is down."""

from contextlib import suppress

import numpy as np

from newsrec.base.errors import StoreDown
from newsrec.storage import articles, deadlines
from newsrec_core.arrays import Integers, Mask, Numbers
from newsrec_core.event import context_code

# How long the counters wait for MongoDB. They can do without, as later reads bring the categories.
WAIT_SECONDS, ARTICLES_A_SECOND = 1, 2000


def categories_and_updates(numbers: Numbers) -> Integers:
    """Returns two rows: each article's category code, and its update's time if it is live.

    Either is 0 where there is none, or MongoDB is down.
    """
    distinct, places = np.unique(numbers, return_inverse=True)
    found: dict[int, tuple[str, int]] = {}
    if wanted := distinct.tolist():
        seconds = WAIT_SECONDS + len(distinct) / ARTICLES_A_SECOND
        with suppress(StoreDown):
            found = deadlines.mongodb_within(seconds, articles.categories_and_updates, wanted)
    facts = (found.get(number, ("", 0)) for number in wanted)
    rows = [(context_code(category), updated) for category, updated in facts]
    return np.array(rows, np.int64).reshape(-1, 2)[places].T


def are_paywalled(numbers: Numbers) -> Mask:
    """Returns which of the articles are behind the paywall. None is while MongoDB is down."""
    found: list[int] = []
    if wanted := np.unique(numbers).tolist():
        seconds = WAIT_SECONDS + len(wanted) / ARTICLES_A_SECOND
        with suppress(StoreDown):
            found = deadlines.mongodb_within(seconds, articles.paywalled_among, wanted)
    return np.isin(numbers, found)


def sponsored(otherwise: Numbers) -> Numbers:
    """Returns the numbers of the sponsored articles, or the given ones if MongoDB is down."""
    with suppress(StoreDown):
        return deadlines.mongodb_within(WAIT_SECONDS, articles.sponsored)
    return otherwise
