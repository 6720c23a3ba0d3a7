"""Looks up the categories of the articles that a stretch of the log names."""

from contextlib import suppress

import numpy as np

from newsrec.base.errors import StoreDown
from newsrec.storage import articles, deadlines
from newsrec_core.arrays import Integers, Numbers
from newsrec_core.event import context_code

# How long the counters wait for MongoDB. They can do without, as later reads bring the categories.
WAIT_SECONDS, ARTICLES_A_SECOND = 1, 2000


def category_codes(numbers: Numbers) -> Integers:
    """Returns the code of each article's category, or 0 if it has none or MongoDB is down."""
    distinct, places = np.unique(numbers, return_inverse=True)
    found: dict[int, str | None] = {}
    if len(distinct):
        seconds = WAIT_SECONDS + len(distinct) / ARTICLES_A_SECOND
        with suppress(StoreDown):
            found = deadlines.mongodb_within(seconds, articles.categories, distinct.tolist())
    return np.array([context_code(found.get(n)) for n in distinct.tolist()], np.int64)[places]
