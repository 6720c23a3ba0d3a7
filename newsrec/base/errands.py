"""Asks stores questions side by side, and doesn't wait for one that hangs."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import Generic, TypeVar

from django.db import connections

Answer = TypeVar("Answer")


class Errand(Generic[Answer]):
    """It has one thread at a time, so however often a hung store is asked, none pile up."""

    def __init__(self, ask: Callable[[], Answer]) -> None:
        self._ask = ask
        self._lock = threading.Lock()
        self._answer: Future[Answer] | None = None

    def start(self) -> Future[Answer]:
        with self._lock:
            if self._answer is None or self._answer.done():
                self._answer = Future()
                # Not an executor's thread, which Python would wait for at exit.
                work = (self._run, self._answer)
                threading.Thread(target=copy_context().run, args=work, daemon=True).start()
            return self._answer

    def _run(self, answer: Future[Answer]) -> None:
        try:
            answer.set_result(self._ask())
        except Exception as error:
            answer.set_exception(error)
        finally:
            connections.close_all()
