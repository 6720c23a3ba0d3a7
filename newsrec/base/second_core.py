"""Runs work in a second process, while the caller does its own."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import django

from newsrec.base.errors import UserError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_STOPS = {signal.SIGINT, signal.SIGTERM}


def mapped(function: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
    """Yields each batch's result in order, and has the next one worked out meanwhile."""
    pending: deque[Future[Result]] = deque()
    with process() as second:
        for batch in batches:
            pending.append(second.submit(function, batch))
            if len(pending) > 1:
                yield pending.popleft().result()
        yield from (each.result() for each in pending)


@contextmanager
def process() -> Iterator[Executor]:
    """Starts a process that runs what it is given in order, and never outlives this one."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start) as pool:
        try:
            with _stops_held():
                pool.submit(int)  # the first task starts it
            yield pool
        except BrokenExecutor as error:
            raise UserError(
                "A second process that shared the work was killed, perhaps for lack of memory. "
                "Run the command again."
            ) from error


@contextmanager
def interruptible() -> Iterator[None]:
    """Lets Ctrl-C end the second process during a long task, which the first would wait for."""
    try:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
        yield
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)


@contextmanager
def _stops_held() -> Iterator[None]:
    """Holds Ctrl-C and SIGTERM back for the block, and from a process that starts in it.

    If that ended halfway through sending a result, this one would wait for the rest for ever.
    """
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start() -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    django.setup()
    gc.freeze()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
