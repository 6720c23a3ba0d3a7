"""Leases: the right to do something that only one process at a time should do.

The holder renews its lease while it works, so a lease outlives a killed holder by seconds only.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from redis.exceptions import LockError, RedisError
from redis.lock import Lock

from newsrec.storage import redis

SECONDS = 6
STREAM = "fold"  # the name of the lease of whoever applies the log


class Lease:
    def __init__(self, name: str) -> None:
        key = redis.key("leases", name)
        self._lock = Lock(redis.client(), key, timeout=SECONDS, thread_local=False)

    @contextmanager
    def taken(self, *, wait: bool) -> Iterator[bool]:
        """Holds the lease for the block if it can be had, and yields whether it was."""
        if not self._lock.acquire(blocking=wait):
            yield False
            return
        done = threading.Event()
        threading.Thread(target=self._renew, args=(done,), daemon=True).start()
        try:
            yield True
        finally:
            done.set()
            with suppress(RedisError):  # it will expire
                self._lock.release()

    @contextmanager
    def taken_unless_redis_is_down(self) -> Iterator[None]:
        """Waits for the lease and holds it for the block, or without Redis just runs the block."""
        with ExitStack() as stack:
            with suppress(RedisError):
                stack.enter_context(self.taken(wait=True))
            yield

    def is_mine(self) -> bool:
        return bool(self._lock.owned())

    def is_held(self) -> bool:
        return bool(self._lock.locked())

    def _renew(self, done: threading.Event) -> None:
        while not done.wait(SECONDS / 4):
            with suppress(RedisError):
                try:
                    self._lock.reacquire()
                except LockError:  # it lapsed, or Redis was emptied
                    if not done.is_set():
                        self._lock.acquire(blocking=False)
