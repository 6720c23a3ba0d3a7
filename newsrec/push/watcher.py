"""Watches the log, the articles and the clock for what calls for a notification."""

import logging
import threading
from collections.abc import Callable
from math import inf
from time import monotonic

from django.db import close_old_connections

from newsrec import clock
from newsrec.config import config
from newsrec.models import Held
from newsrec.push import cues, lanes
from newsrec.push.news import News
from newsrec.social import endorsements
from newsrec.storage.lease import Lease

PAUSE_SECONDS = 0.1
NEWS_SECONDS = 0.5
QUIET_SECONDS = 60  # between two reports of failure

logger = logging.getLogger(__name__)


class Watcher:
    def __init__(self) -> None:
        self._news = News()
        self._news_due = self._release_due = -inf

    def step(self) -> bool:
        """True if there may be more to do at once."""
        endorsements.catch_up()
        if monotonic() >= self._news_due:
            self._news_due = monotonic() + NEWS_SECONDS
            self._news.look()
        if monotonic() >= self._release_due:
            self._release_due = monotonic() + config().minute_seconds
            _release_what_is_due()
        return cues.dispatch()


def keep_going(name: str, step: Callable[[], bool], stop: threading.Event) -> None:
    """Takes steps until told to stop. Of several processes, one at a time does."""
    reported = -inf
    while not stop.is_set():
        try:
            with (lease := Lease(f"push:{name}")).taken(wait=False) as mine:
                while mine and lease.is_mine() and not stop.wait(0 if step() else PAUSE_SECONDS):
                    pass
        except Exception:
            if monotonic() > reported + QUIET_SECONDS:
                logger.exception("The %s failed, and tries again each second", name)
                reported = monotonic()
            close_old_connections()
        stop.wait(1)


def _release_what_is_due() -> None:
    if Held.objects.filter(time__lte=clock.now()).exists():
        count = config().push_partitions
        for partition in range(count):
            lanes.send("release", partition, True, partition, count)
