"""File locks between processes. The kernel frees them when a holder dies, however it dies."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import IO


@contextmanager
def locked(path: Path, *, shared: bool = False, seconds: float | None = None) -> Iterator[None]:
    """Holds a file lock, waiting for it if need be. Raises TimeoutError after `seconds`."""
    kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    with path.open("ab") as file:
        if seconds is None:
            fcntl.flock(file, kind)
        elif not try_lock(file, shared=shared):
            # flock has no time-out. If it is given up on, closing the copy frees the lock.
            waiter = Thread(target=_lock_copy, args=(os.dup(file.fileno()), kind), daemon=True)
            waiter.start()
            waiter.join(seconds)
            if waiter.is_alive():
                raise TimeoutError(f"{path} is locked")
        yield


def _lock_copy(descriptor: int, kind: int) -> None:
    fcntl.flock(descriptor, kind)
    os.close(descriptor)


@contextmanager
def after_the_first(path: Path) -> Iterator[None]:
    """Lets the first process run the block alone, then all that waited for it together."""
    with path.open("ab") as file:
        if not try_lock(file):
            fcntl.flock(file, fcntl.LOCK_SH)
        yield


def try_lock(file: IO[bytes], *, shared: bool = False) -> bool:
    """Takes the lock if free, and says if it did. It lasts until the file's last copy closes."""
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_free(path: Path, *, shared: bool = False) -> bool:
    with path.open("ab") as file:
        return try_lock(file, shared=shared)
