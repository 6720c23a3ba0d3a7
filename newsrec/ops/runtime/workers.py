"""One Celery worker, which runs a task at a time in its own process."""

import os
import signal
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from time import monotonic
from typing import Any

from celery import signals
from celery.apps.worker import Worker
from celery.worker import state
from celery.worker.consumer import Consumer
from redis import RedisError

from newsrec.base import memory
from newsrec.scheduling.queues import app, worker_name
from newsrec.storage.activity import activity

IDLE_SECONDS = 2
_LONG_TASK_SECONDS = 0.2
_LONGEST_TASK_SECONDS = 12 * 3600  # a job that hangs would keep its lease for ever


def work(queue: str, *, niceness: int, until_idle: bool = False) -> None:
    """Runs the queue's tasks until SIGTERM, or with `until_idle` until none has come lately."""
    os.nice(niceness)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's, which would import every view
    watch = _Watch(until_idle)
    signals.worker_ready.connect(watch.begin)
    signals.task_prerun.connect(watch.before_task)
    signals.task_postrun.connect(watch.after_task)
    worker = Worker(
        app=app,
        queues=[queue],
        hostname=worker_name(queue),
        pool_cls="solo",
        consumer_cls=_PromptConsumer,
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    with nullcontext() if until_idle else watch.retiring_after_compiling():
        worker.start()
    if worker.exitcode:
        raise RuntimeError(f"Celery's worker stopped with the status {worker.exitcode}")


class _PromptConsumer(Consumer):
    def call_soon_ack(self, acknowledge: Callable[..., None], *args: Any, **kwargs: Any) -> None:
        """Acknowledges now. The event loop's turn would come only when the task has ended."""
        with suppress(RedisError):  # the task then recurs, which does no harm
            acknowledge(*args, **kwargs)


class _Watch:
    """Ends a worker whose task hangs, that is no longer needed, or that had better start afresh."""

    def __init__(self, until_idle: bool) -> None:
        self._until_idle, self._busy_at = until_idle, monotonic()

    def retiring_after_compiling(self) -> AbstractContextManager[object]:
        """The compiler never gives its memory back, and the next worker finds the cache filled."""
        from newsrec.ops.runtime import compiling

        return compiling.watched(retire)

    def begin(self, sender: Consumer, **_: object) -> None:
        self._busy_at = monotonic()
        if self._until_idle:
            sender.timer.call_repeatedly(IDLE_SECONDS / 4, self._stop_if_idle)

    def before_task(self, **_: object) -> None:
        self._busy_at = monotonic()
        signal.alarm(_LONGEST_TASK_SECONDS)

    def after_task(self, **_: object) -> None:
        signal.alarm(0)
        if self._until_idle:  # `live` never rests, and what it stores can wait for the next poll
            activity.announce()
        elif monotonic() > self._busy_at + _LONG_TASK_SECONDS:
            memory.release_unused()
        self._busy_at = monotonic()

    def _stop_if_idle(self) -> None:
        # A retry is scheduled, and waits in this worker.
        has_tasks = state.reserved_requests or state.scheduled_requests  # type: ignore[attr-defined]
        if not has_tasks and monotonic() > self._busy_at + IDLE_SECONDS:
            retire()


def retire() -> None:
    """Has the worker stop in good order, once any task in hand is done."""
    state.should_stop = 0  # type: ignore[assignment]
