"""Lets a site's loops poll their stores often while anything happens, and otherwise seldom.

Requests, commands and tasks are announced to every process through Redis. That only hastens what a
later poll would find, and without Redis the site always counts as active.
"""

import threading
from contextlib import suppress
from functools import cache
from math import inf
from time import monotonic, sleep

from redis import Redis, RedisError

from newsrec.storage import broker

IDLE_PAUSE_SECONDS = 3
_ACTIVE_SECONDS = 1  # after the latest activity
_ANNOUNCE_SECONDS = _ACTIVE_SECONDS / 2  # so one announcement covers what follows it for so long
_CHANNEL = "activity"


class _Activity:
    def __init__(self) -> None:
        self._changes = threading.Condition()
        self._active_until = self._covered_until = inf  # until it listens

    def listen(self) -> None:
        """Has this process's loops slow down while the site is idle."""
        self._active_until, self._covered_until = monotonic() + _ACTIVE_SECONDS, -inf
        threading.Thread(target=self._listen, daemon=True).start()

    def note(self) -> None:
        """Keeps the site active, in a process that listens. It is quick, and never waits."""
        if monotonic() >= self._covered_until:
            self.wake()
            threading.Thread(target=self.announce, daemon=True).start()

    def announce(self) -> None:
        """Tells every process that something may have changed."""
        with suppress(RedisError):
            _client().publish(broker.key(_CHANNEL), "")

    def wait(self, at_most: float = IDLE_PAUSE_SECONDS) -> None:
        """Returns at once if the site is active, and otherwise when it becomes so."""
        with self._changes:
            self._changes.wait_for(lambda: monotonic() < self._active_until, at_most)

    def wake(self) -> None:
        """Ends the waits of this process's loops."""
        with self._changes:
            self._active_until = max(self._active_until, monotonic() + _ACTIVE_SECONDS)
            self._covered_until = max(self._covered_until, monotonic() + _ANNOUNCE_SECONDS)
            self._changes.notify_all()

    def _listen(self) -> None:
        while True:
            with suppress(RedisError), _client().pubsub() as news:
                news.subscribe(broker.key(_CHANNEL))
                while True:
                    if (heard := news.get_message(timeout=60)) is None:
                        news.ping()  # which finds a connection that was lost without a word
                    elif heard["type"] != "pong":
                        self.wake()
            self.wake()
            sleep(_ANNOUNCE_SECONDS)


@cache
def _client() -> Redis:
    return broker.client()


activity = _Activity()
