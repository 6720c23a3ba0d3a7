"""Reads SQL or MongoDB for a page, which would rather do without than wait.

No driver can be made to give up on a hung server so soon, so another thread does the reading.
While one of its reads is overdue, the store isn't asked again.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar, TypeVarTuple

from django import db
from django.conf import settings
from pymongo.errors import PyMongoError
from sqlalchemy.exc import SQLAlchemyError

from newsrec.base import lane
from newsrec.base.errors import StoreDown
from newsrec.storage import patience

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_THREADS = 4


class _Thread(threading.local):
    is_reader = False


_thread = _Thread()


class _Readers:
    def __init__(self, store: str, *failures: type[Exception]) -> None:
        self._store, self._failures = store, failures
        self._threads = ThreadPoolExecutor(
            _THREADS, "reader", setattr, (_thread, "is_reader", True)
        )
        self._overdue: set[Future[Any]] = set()

    def here(self, read: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        try:
            return read(*arguments)
        except self._failures as error:
            raise StoreDown(self._store, str(error)) from error

    def aside(
        self, seconds: float | None, read: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        if _thread.is_reader or (seconds is None and not lane.is_on()):
            return self.here(read, *arguments)
        if not self._overdue:
            reading = self._threads.submit(lambda: self.here(_reconnecting, read, *arguments))
            if lane.finishes_within(reading, seconds):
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


_SQL = _Readers("The SQL database", db.Error, SQLAlchemyError)
_MONGODB = _Readers("MongoDB", PyMongoError)


def sql(read: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """What `read` returns. Raises StoreDown if either SQL database fails or is late."""
    embedded = settings.LOG_DATABASE_URL.startswith("sqlite")  # no lock holds up a reader of a WAL
    return _SQL.aside(None if embedded else patience.current.page_on_database, read, *arguments)


def mongodb(read: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    return _MONGODB.aside(patience.current.page_on_database, read, *arguments)
