"""Makes calls that may hang on other threads, so that the caller can give up at a deadline.

No driver can be made to give up on a hung server as soon as a page must. `sql` and `mongodb` are
for pages, and `start` is for callers that wait on the future themselves.
"""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import Context, copy_context
from math import inf
from typing import Any, TypeVar, TypeVarTuple

from django import db
from django.conf import settings
from pymongo.errors import PyMongoError
from sqlalchemy.exc import SQLAlchemyError

from newsrec.base import greenlets
from newsrec.base.errors import StoreDown

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_READING_THREADS = 4  # for each store
_IDLE_SECONDS = 600  # for which such a thread keeps its connections


class _Thread(threading.local):
    is_in_pool = False


_thread = _Thread()


class _Pool:
    """A pool of daemon threads. Python would wait at exit for a ThreadPoolExecutor's hung one."""

    def __init__(self, most_threads: float, idle_seconds: float) -> None:
        self._most_threads, self._idle_seconds = most_threads, idle_seconds
        self._threads = 0
        self._queue: deque[tuple[Callable[[], Any], Context]] = deque()
        self._unfinished: dict[Callable[[], Any], Future[Any]] = {}
        self._changes = threading.Condition()

    def start(self, call: Callable[[], Result]) -> Future[Result]:
        with self._changes:
            if call not in self._unfinished:
                if self._threads <= len(self._unfinished) and self._threads < self._most_threads:
                    threading.Thread(target=self._work, daemon=True).start()
                    self._threads += 1
                self._unfinished[call] = Future()
                self._queue.append((call, copy_context()))
                self._changes.notify()
            return self._unfinished[call]

    def _work(self) -> None:
        _thread.is_in_pool = True
        while queued := self._next():
            self._run(*queued)
        db.connections.close_all()

    def _next(self) -> tuple[Callable[[], Any], Context] | None:
        with self._changes:
            if self._changes.wait_for(lambda: self._queue, self._idle_seconds):
                return self._queue.popleft()
            self._threads -= 1
            return None

    def _run(self, call: Callable[[], Any], context: Context) -> None:
        future = self._unfinished[call]
        try:
            try:
                if not future.set_running_or_notify_cancel():
                    return
                result = context.run(call)
            finally:  # first, so that whoever sees the outcome can start the call afresh
                with self._changes:
                    del self._unfinished[call]
        except BaseException as error:  # a panic in Polars is no Exception
            future.set_exception(error)
        else:
            future.set_result(result)


_BACKGROUND = _Pool(most_threads=inf, idle_seconds=0)


def start(call: Callable[[], Result]) -> Future[Result]:
    """Starts the call on another thread, and returns its future.

    If the same callable is still running, that run's future is returned, so none pile up.
    """
    return _BACKGROUND.start(call)


class _Store:
    """One store's reads for pages. While one of them is overdue, the store isn't asked again."""

    def __init__(self, store: str, *failures: type[Exception]) -> None:
        self._store, self._failures = store, failures
        self._pool = _Pool(_READING_THREADS, _IDLE_SECONDS)
        self._overdue: set[Future[Any]] = set()

    def _here(self, read: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        try:
            return read(*arguments)
        except self._failures as error:
            raise StoreDown(self._store, str(error)) from error

    def read(
        self, seconds: float | None, read: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        if _thread.is_in_pool or (seconds is None and not greenlets.in_greenlet()):
            return self._here(read, *arguments)
        if not self._overdue:
            reading = self._pool.start(lambda: self._here(_reconnecting, read, *arguments))
            if greenlets.finishes_within(reading, seconds):
                return reading.result()
            reading.cancel()
            self._overdue.add(reading)
            reading.add_done_callback(self._overdue.discard)
        raise StoreDown(self._store, "it doesn't answer")


def _reconnecting(read: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """Django renews a broken connection only between requests, and these threads see none."""
    try:
        return read(*arguments)
    except (db.OperationalError, db.InterfaceError, StoreDown):
        db.connections.close_all()
    return read(*arguments)


_SQL = _Store("The SQL database", db.Error, SQLAlchemyError)
_MONGODB = _Store("MongoDB", PyMongoError)


def sql(read: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """Returns what `read` does. Raises StoreDown if either SQL database fails or is late."""
    embedded = settings.LOG_DATABASE_URL.startswith("sqlite")  # no lock holds up a reader of a WAL
    return _SQL.read(
        None if embedded else settings.STORE_TIMEOUTS.page_on_database, read, *arguments
    )


def mongodb(read: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    return mongodb_within(settings.STORE_TIMEOUTS.page_on_database, read, *arguments)


def mongodb_within(
    seconds: float | None, read: Callable[[*Arguments], Result], *arguments: *Arguments
) -> Result:
    """Returns what `read` does. Raises StoreDown if MongoDB fails or takes longer."""
    return _MONGODB.read(seconds, read, *arguments)


_UNHURRIED = _Pool(_READING_THREADS, _IDLE_SECONDS)


def off_the_loop(call: Callable[[], Result]) -> Result:
    """Returns what a call does, however long it takes. It must do no harm if it runs twice."""
    if not greenlets.in_greenlet():
        return call()
    greenlets.finishes_within(running := _UNHURRIED.start(lambda: _reconnecting(call)), None)
    return running.result()
