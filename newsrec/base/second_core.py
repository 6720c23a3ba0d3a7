"""Runs a pure function over batches in a second process, while the caller uses the results."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

import django

Batch = TypeVar("Batch")
Result = TypeVar("Result")


def mapped(function: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
    """Yields each batch's result in order, and has the next one worked out meanwhile."""
    pending: deque[Future[Result]] = deque()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start) as pool:
        for batch in batches:
            pending.append(pool.submit(function, batch))
            if len(pending) > 1:
                yield pending.popleft().result()
        yield from (each.result() for each in pending)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    threading.Thread(target=_end_with_parent, daemon=True).start()
    django.setup()
    gc.freeze()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
