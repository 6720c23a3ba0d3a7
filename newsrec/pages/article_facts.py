"""Keeps what the counters need to know of articles. They go on while MongoDB is down."""

from contextlib import suppress
from datetime import datetime
from itertools import islice

import numpy as np

from newsrec.base.errors import StoreDown
from newsrec.storage import articles, deadlines
from newsrec_core.arrays import Mask, Numbers, Records, padded
from newsrec_core.event import context_code

# How long the counters wait for MongoDB. They can do without, as later reads bring the categories.
WAIT_SECONDS, ARTICLES_A_SECOND = 1, 2000
MANY = 100  # changed articles, as in an import. Then all are forgotten, without asking which.

# `updated` is the time of a live article's update. All are 0 for an article that isn't there.
FACTS = np.dtype([("is_known", "?"), ("is_paywalled", "?"), ("category", "i8"), ("updated", "i8")])


class ArticleFacts:
    """Looks each article up when it is first met, and again only once it has changed."""

    def __init__(self) -> None:
        self._by_number = np.zeros(0, FACTS)
        self._sponsored: Numbers | None = None
        self._since: datetime | None = None

    def refresh(self, otherwise: Numbers) -> Numbers:
        """Forgets what has changed. Returns the sponsored articles, or `otherwise` if unknown."""
        since = self._since
        try:
            self._since, changed, self._sponsored = deadlines.mongodb_within(
                WAIT_SECONDS, _changes, since, self._sponsored
            )
        except StoreDown:
            return otherwise
        if since and len(changed) < MANY:
            self._by_number[[number for number in changed if number < len(self._by_number)]] = 0
        else:
            self._by_number = np.zeros(0, FACTS)
        return self._sponsored

    def of(self, numbers: Numbers) -> Records:
        """Returns each article's `FACTS`."""
        if len(numbers) and numbers.max() >= len(self._by_number):
            self._by_number = padded(self._by_number, 2 * numbers.max() + 1)
        if wanted := np.unique(numbers[~self._by_number["is_known"][numbers]]).tolist():
            with suppress(StoreDown):
                self._look_up(wanted)
        return self._by_number.take(numbers)

    def are_paywalled(self, numbers: Numbers) -> Mask:
        return self.of(numbers)["is_paywalled"]

    def _look_up(self, numbers: list[int]) -> None:
        seconds = WAIT_SECONDS + len(numbers) / ARTICLES_A_SECOND
        found = deadlines.mongodb_within(seconds, articles.as_counted, numbers)
        self._by_number["is_known"][numbers] = True
        for each in found:
            category, updated = context_code(each.category), each.updated_at * (each.kind == "live")
            self._by_number[each.number] = True, each.paywalled, category, updated


def sponsored(otherwise: Numbers) -> Numbers:
    """Returns the numbers of the sponsored articles, or the given ones if MongoDB is down."""
    with suppress(StoreDown):
        return deadlines.mongodb_within(WAIT_SECONDS, articles.sponsored)
    return otherwise


def _changes(since: datetime | None, known: Numbers | None) -> tuple[datetime, list[int], Numbers]:
    """Returns the server's time, up to `MANY` articles written since then, and those sponsored."""
    now = articles.server_time()
    written = islice(articles.changed_since(since, ["number"]), MANY) if since else ()
    changed = [each["number"] for each in written]
    return now, changed, articles.sponsored() if known is None or changed else known
