"""Runs the watcher's or the delivery process's loop, through its stores' failures."""

import logging
import threading
from collections.abc import Callable
from math import inf
from time import monotonic

from django.db import close_old_connections

from newsrec.storage.lease import Lease

PAUSE_SECONDS = 0.1
QUIET_SECONDS = 60  # between two reports of failure

logger = logging.getLogger(__name__)


def run_until_stopped(name: str, step: Callable[[], bool], stop: threading.Event) -> None:
    """Calls `step` until told to stop, in one process at a time.

    `step` returns whether there may be more to do at once.
    """
    reported = -inf
    while not stop.is_set():
        try:
            with (lease := Lease(f"push:{name}")).taken(wait=False) as mine:
                while mine and lease.is_mine() and not stop.wait(0 if step() else PAUSE_SECONDS):
                    pass
        except Exception:
            if monotonic() > reported + QUIET_SECONDS:
                logger.exception("The %s failed, and tries again each second", name)
                reported = monotonic()
            close_old_connections()
        stop.wait(1)
