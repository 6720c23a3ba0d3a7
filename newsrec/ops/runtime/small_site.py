"""The one process that runs a small site's loops and its `live` worker, to save memory.

On a larger site, a long job of that worker would slow the stream down, so the two part for good.
"""

import logging
import mmap
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from celery.signals import worker_shutting_down

from newsrec.ops.runtime import loops, workers
from newsrec.scheduling.queues import LIVE
from newsrec.storage import articles
from newsrec.storage.activity import activity
from newsrec.storage.failures import store_failure
from newsrec.storage.log import events

MOST_ARTICLES = 2000
MOST_EVENTS = 100_000
_CHECK_SECONDS, _IDLE_CHECK_SECONDS = 2, 60

logger = logging.getLogger(__name__)


class SmallSite:
    """Whether the site is still small, as `up` and its forks all see it."""

    def __init__(self) -> None:
        self._has_grown = mmap.mmap(-1, 1)

    def is_small(self) -> bool:
        return not self.has_grown()

    def has_grown(self) -> bool:
        return bool(self._has_grown[0])

    def run(self, *chosen: loops.Loop) -> None:
        """Runs the loops and the worker until SIGTERM, or until the site has grown."""
        self._check()
        if self.has_grown():
            return
        sys.setswitchinterval(0.0005)  # for which a busy job holds up each of the loops' queries
        with ThreadPoolExecutor(1) as pool:
            looping = pool.submit(loops.run, *chosen, self._watch, stop=(stop := Event()))
            looping.add_done_callback(lambda _: workers.retire())
            worker_shutting_down.connect(lambda **_: stop.set(), weak=False)
            try:
                workers.work(LIVE, niceness=0)
            finally:
                stop.set()
        looping.result()

    def _watch(self, stop: Event) -> None:
        while not stop.wait(_CHECK_SECONDS):
            self._check()
            if self.has_grown():
                logger.info("The site has grown, so the live worker gets a process of its own")
                stop.set()
            else:
                activity.wait(_IDLE_CHECK_SECONDS)

    def _check(self) -> None:
        try:
            self._has_grown[0] = (
                events.last_sequence() > MOST_EVENTS
                or articles.collection().estimated_document_count() > MOST_ARTICLES
            )
        except Exception as error:
            if not store_failure(error):
                raise
