"""Runs a pure function over batches in a second process, while the caller uses the results."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import django

from newsrec.base.errors import UserError

Batch = TypeVar("Batch")
Result = TypeVar("Result")


def mapped(function: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
    """Yields each batch's result in order, and has the next one worked out meanwhile."""
    pending: deque[Future[Result]] = deque()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start) as pool:
        try:
            for batch in batches:
                with _ctrl_c_held():
                    pending.append(pool.submit(function, batch))
                if len(pending) > 1:
                    yield pending.popleft().result()
            yield from (each.result() for each in pending)
        except BrokenExecutor as error:
            raise UserError(
                "A second process that shared the work was killed, perhaps for lack of memory. "
                "Run the command again."
            ) from error


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Holds Ctrl-C back for the block, and for good from a process that starts in it."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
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
