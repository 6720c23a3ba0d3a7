"""Watches Celery's queues, to say when one of them needs a worker started."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from time import monotonic
from typing import cast

from kombu.transport.redis import Channel
from redis import RedisError

from newsrec.scheduling.queues import worker_name
from newsrec.scheduling.split_tasks import LOWEST_PRIORITY
from newsrec.storage import broker

# How long tasks wait behind a queue's workers before it gets another. A minute's jobs take less.
PATIENCE_SECONDS = 5
PARTS_PATIENCE_SECONDS = 0.5  # if a split run asks, as it does only when it has long work
FRESH_SECONDS = 0.2  # for which one look serves every queue


class Demand:
    """The need for workers on some queues, which is looked up in Redis as it is asked about."""

    def __init__(self, queues: Sequence[str]) -> None:
        self._client, self._looked_at = broker.client(), -inf
        self._patience = {
            (queue, key): seconds
            for queue in queues
            for key, seconds in (
                (broker.key(queue), PATIENCE_SECONDS),
                # Kombu keeps a list for each priority but the usual one.
                (broker.key(f"{queue}{Channel.sep}{LOWEST_PRIORITY}"), PARTS_PATIENCE_SECONDS),
            )
        }
        self._waiting: dict[str, tuple[float, float]] = {}  # by queue: since when, and its patience
        self._cut_short: set[bytes] = set()

    def needs_a_worker(self, queue: str) -> bool:
        """Says whether tasks wait, or the last worker died: the next makes up for what it held."""
        self._look()
        return queue in self._waiting or worker_name(queue).encode() in self._cut_short

    def needs_another(self, queue: str) -> bool:
        """Says whether tasks have been waiting for a while. It says so once in each such while."""
        self._look()
        since, patience = self._waiting.get(queue, (inf, 0))
        if is_overdue := monotonic() >= since + patience:
            self._waiting[queue] = monotonic(), patience
        return is_overdue

    def _look(self) -> None:
        if (now := monotonic()) < self._looked_at + FRESH_SECONDS:
            return
        before, self._waiting, self._cut_short = self._waiting, {}, set()
        working = broker.key(broker.WORKING)
        with suppress(RedisError):  # no worker could take a task either
            if self._client.exists(working, *(key for _, key in self._patience)):
                self._cut_short = cast(set[bytes], self._client.smembers(working))
                for (queue, key), patience in self._patience.items():
                    if self._client.exists(key):
                        self._waiting[queue] = before.get(queue, (now,))[0], patience
        self._looked_at = monotonic()
