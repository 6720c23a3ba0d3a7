"""Queues the writers of a SQLite file, which has one at a time, and which anyone may lock."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial
from pathlib import Path

from django.conf import settings

from newsrec.base.errors import StoreDown
from newsrec.base.locks import locked
from newsrec.storage.breaker import Breaker


@contextmanager
def turn(file: str) -> Iterator[None]:
    """Waits in line to write. SQLite's own waiters poll, and seldom find a gap in an import."""
    with attempt_to_write(file), ExitStack() as stack:
        try:
            stack.enter_context(locked(_queue(file), seconds=settings.STORE_TIMEOUTS.lock))
        except TimeoutError:
            _breaker(file).trip()
            raise _locked(file) from None
        yield


@contextmanager
def attempt_to_write(file: str) -> Iterator[None]:
    """Guards a write. After one times out, the next fail at once until the lock is free."""
    if _breaker(file).is_open:
        raise _locked(file)
    try:
        yield
    except Exception as error:
        if getattr(error.__cause__, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            _breaker(file).trip()
        raise


@cache
def _breaker(file: str) -> Breaker:
    return Breaker(file, partial(_wait_until_free, file))


def _wait_until_free(file: str) -> None:
    with locked(_queue(file)), closing(sqlite3.connect(file, timeout=0)) as connection:
        connection.execute("BEGIN IMMEDIATE")


def _queue(file: str) -> Path:
    return Path(f"{file}-writer")


def _locked(file: str) -> StoreDown:
    return StoreDown("The SQL database", f"another process holds {file} locked")
