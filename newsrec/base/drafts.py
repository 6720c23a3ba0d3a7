"""Writes a file so that it appears only once it is whole, and a killed writer's part is removed."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from newsrec.base.errors import UserError
from newsrec.base.locks import try_lock

_NAME = ".newsrec-{}.partial"
_LOCK = ".lock"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields the path of a draft, which takes the place of `path` if the block succeeds."""
    try:
        # Beside the target, because a rename is atomic only within one file system.
        with scratch_folder(path.parent) as folder:
            yield (draft := folder / f"draft{path.suffix}")
            sync(draft)
            draft.replace(path)
        sync(path.parent)
    except OSError as error:
        raise UserError(f"Can't write {path}: {error.strerror or error}.") from error


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yields a new private folder in `parent`, and first removes any that a killed process left.

    Each is locked while it is in use, and the kernel frees the lock however its holder dies.
    """
    for other in parent.glob(_NAME.format("*")):
        _remove_if_abandoned(other)
    while True:
        (folder := parent / _NAME.format(secrets.token_hex(8))).mkdir(mode=0o700)
        try:
            lock = (folder / _LOCK).open("ab")
        except FileNotFoundError:  # another writer took it for abandoned, before it was locked
            continue
        try:
            with lock:
                if try_lock(lock) and (folder / _LOCK).exists():
                    yield folder
                    return
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def sync(path: Path) -> None:
    """Flushes a file's content, or the names in a folder, to disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _remove_if_abandoned(folder: Path) -> None:
    with suppress(OSError):  # it may be another user's, or have gone meanwhile
        if not folder.is_symlink() and folder.stat().st_uid == os.getuid():
            with (folder / _LOCK).open("ab") as lock:
                if try_lock(lock):
                    shutil.rmtree(folder)
