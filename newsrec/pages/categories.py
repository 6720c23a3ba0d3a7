"""Looks up the categories of the articles that a stretch of the log names."""

import math
import time

import numpy as np
from pymongo.errors import PyMongoError

from newsrec.storage import articles
from newsrec_core.arrays import Integers, Numbers
from newsrec_core.event import context_code

RETRY_SECONDS = 60


class Categories:
    """The stream's look-up. It doesn't wait out an outage, as later reads bring the categories."""

    def __init__(self) -> None:
        self._failed_at = -math.inf

    def codes_of(self, numbers: Numbers) -> Integers:
        """Returns the code of each article's category, or 0 if it has none or MongoDB is down."""
        distinct, places = np.unique(numbers, return_inverse=True)
        found: dict[int, str | None] = {}
        if time.monotonic() > self._failed_at + RETRY_SECONDS:
            try:
                found = articles.categories(distinct.tolist())
            except PyMongoError:
                self._failed_at = time.monotonic()
        return np.array([context_code(found.get(n)) for n in distinct.tolist()], np.int64)[places]
