"""Runs a loop in one process at a time until told to stop, through its stores' failures."""

import logging
import threading
from collections.abc import Callable
from math import inf
from time import monotonic

from django.db import close_old_connections

from newsrec.storage.activity import activity
from newsrec.storage.lease import Lease

PAUSE_SECONDS = 0.1
QUIET_SECONDS = 60  # between two reports of failure

logger = logging.getLogger(__name__)


def run(
    name: str, lease_name: str, work: Callable[[Lease], None], stop: threading.Event, pause: float
) -> None:
    """Calls `work` whenever it gets the lease, which it asks for every `pause` seconds.

    `work` should return once the lease is lost or `stop` is set.
    """
    reported = -inf
    while not stop.is_set():
        try:
            with (lease := Lease(lease_name)).taken(wait=False) as mine:
                if mine:
                    work(lease)
            stop.wait(pause)
        except Exception:
            if monotonic() > reported + QUIET_SECONDS:
                logger.exception("The %s failed, and tries again each second", name)
                reported = monotonic()
            close_old_connections()
            stop.wait(1)


def run_steps(name: str, step: Callable[[], bool], stop: threading.Event) -> None:
    """Repeats a step of a watcher or of delivery, which returns whether more may be waiting."""

    def work(lease: Lease) -> None:
        while lease.is_mine() and not stop.is_set():
            if step():
                activity.note()
            elif not stop.wait(PAUSE_SECONDS):
                activity.wait()

    run(name, f"push:{name}", work, stop, pause=1)
