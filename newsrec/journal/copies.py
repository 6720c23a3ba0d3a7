"""Copies the journal's table to files, in the home and beside the latest backups.

A file that can't be written fails no action. It is brought up to date with the next entry, or by
`up` on a machine that can write it.
"""

import logging
import threading
import time
from collections.abc import Iterable
from concurrent.futures import Future, wait
from pathlib import Path

from newsrec.base.config import config
from newsrec.journal import files
from newsrec.models import JournalEntry
from newsrec.storage import deadlines
from newsrec.storage.activity import activity
from newsrec.storage.log import erasures

WAIT_SECONDS = 1  # for the backups' folders, which may be on a file server that hangs
CATCH_UP_SECONDS = 2
IDLE_SECONDS = 60  # in place of that, while nothing happens on any machine

logger = logging.getLogger(__name__)
_failing: set[Path] = set()


def backup_folders() -> list[Path]:
    """Returns the folders of the latest backups, newest first."""
    latest = _latest(JournalEntry.Kind.FOLDERS)
    return [Path(folder) for folder in latest.details["folders"]] if latest else []


def file_in(folder: Path) -> Path:
    restore = _latest(JournalEntry.Kind.RESTORE)
    return folder / files.name_of(erasures.site_salt(), restore.subject if restore else "")


def is_current(folder: Path) -> bool:
    """Says whether the journal's file in this folder has every entry."""
    stored = set(JournalEntry.objects.values_list("id", flat=True))
    try:
        entries, _ = files.read(file_in(folder), erasures.site_salt())
    except OSError:
        return False
    return stored <= {each.id for each in entries}


def update() -> None:
    """Brings every file up to date, but waits only briefly for those outside the home."""
    _update_in_home()
    if not backup_folders():
        return
    deadline = time.monotonic() + WAIT_SECONDS
    for _ in range(2):  # the first may have begun before the caller's entries committed
        wait([deadlines.start(_update_beside_backups)], max(deadline - time.monotonic(), 0))


def update_in(folders: Iterable[Path]) -> None:
    for folder in folders:
        try:
            files.update(file_in(folder), erasures.site_salt())
            _failing.discard(folder)
        except OSError as error:
            if folder not in _failing:
                logger.warning("The journal in %s can't be updated: %s", folder, error.strerror)
            _failing.add(folder)


def keep_current(stop: threading.Event) -> None:
    """Keeps this machine's files up to date until told to stop, with all machines' entries."""
    running: list[Future[None]] = []
    while not stop.wait(CATCH_UP_SECONDS):
        # A store's failure stays in its future, and the next round tries again.
        running = [deadlines.start(each) for each in (_update_in_home, _update_beside_backups)]
        activity.wait(IDLE_SECONDS)
    wait(running, WAIT_SECONDS)


def _latest(kind: JournalEntry.Kind) -> JournalEntry | None:
    return JournalEntry.objects.filter(kind=kind).order_by("number").last()


def _update_in_home() -> None:
    update_in([config().home])


def _update_beside_backups() -> None:
    update_in(backup_folders())
