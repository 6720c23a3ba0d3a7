"""Notes when lists that leave no exposure show each article, so that a receipt can tell."""

import threading
from collections import defaultdict
from collections.abc import Iterable

from newsrec.base import clock
from newsrec.storage import showings
from newsrec.storage.showings import Place
from newsrec_core.catalogue import Catalogue
from newsrec_core.rule import family_of
from newsrec_core.time import SECOND

SAVED_EVERY = 10 * SECOND


class UnloggedServings:
    """A process's record of unlogged servings. It waits in memory, so that pages ask no store."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._times: defaultdict[tuple[str, str], dict[int, int]] = defaultdict(dict)
        self._saved_at = clock.now()

    def note(self, page: str, surface: str | None, articles: Iterable[int]) -> None:
        times = dict.fromkeys(articles, clock.now())
        with self._lock:
            # Any visitor can name a widget's surface, so only its family is kept.
            self._times[page, family_of(surface or "")].update(times)

    def save(self, catalogue: Catalogue) -> None:
        """Saves the times that are due. A withdrawn article's are due at once, for its receipt."""
        now = clock.now()
        all_due = now - self._saved_at >= SAVED_EVERY
        with self._lock:
            due = {
                Place(article, *where): time
                for where, times in self._times.items()
                for article, time in times.items()
                if all_due or catalogue.withdrawn[article]
            }
        showings.save(due)
        with self._lock:
            for (article, page, surface), time in due.items():
                if self._times[page, surface].get(article) == time:
                    del self._times[page, surface][article]
        if all_due:
            self._saved_at = now
