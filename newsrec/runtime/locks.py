"""File locks between processes. The kernel frees them when a holder dies, however it dies."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def locked(path: Path, *, shared: bool = False) -> Iterator[None]:
    """Hold the lock, waiting for it if need be."""
    with path.open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield


@contextmanager
def after_the_first(path: Path) -> Iterator[None]:
    """The first to come goes alone. Those who came meanwhile then go together."""
    with path.open("ab") as file:
        if not try_lock(file):
            fcntl.flock(file, fcntl.LOCK_SH)
        yield


def try_lock(file: IO[bytes], *, shared: bool = False) -> bool:
    """Take the lock if it is free. It is then held until every copy of the file is closed."""
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_free(path: Path, *, shared: bool = False) -> bool:
    with path.open("ab") as file:
        return try_lock(file, shared=shared)
