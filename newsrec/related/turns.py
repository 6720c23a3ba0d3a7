"""Analyses new articles and refreshes related lists, in short turns several times a minute."""

import atexit
from contextlib import ExitStack, suppress
from functools import lru_cache
from time import monotonic, sleep

from newsrec.articles import backlog
from newsrec.articles.jobs import INDEX
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.models import JobRun
from newsrec.related.index_updater import IndexUpdater
from newsrec.related.jobs import TURN
from newsrec.scheduling.queues import app
from newsrec.storage import related_lists
from newsrec.storage.lease import Lease
from newsrec.storage.log import events

TURN_SECONDS = 6  # about the longest that the `live` queue waits for a turn
IMPORT_SECONDS = 30
NIGHT_SECONDS = 300
LARGE_IMPORT_EVENTS = 100_000

_ASK_SECONDS = 0.5
_WORKER_LEASE = "related:worker"


def claim_for_worker() -> None:
    """Has other processes leave the turns to this worker, which holds the indexes."""
    if not (lease := Lease(_WORKER_LEASE)).is_held():
        (until_exit := ExitStack()).enter_context(lease.taken(wait=False))
        atexit.register(until_exit.close)


def settle(seconds: float) -> bool:
    """Waits until the lists reflect all that is stored. Returns False if time runs out first."""
    began, deadline, worker = clock.now(), monotonic() + seconds, Lease(_WORKER_LEASE)
    while related_lists.progress().began_at < began:
        if monotonic() >= deadline:
            return False
        if worker.is_held():
            # Keeps the worker from idling between turns. Tasks that it can't take at once expire.
            app.send_task(TURN.task_name, queue=TURN.queue, expires=2 * _ASK_SECONDS)
            sleep(_ASK_SECONDS)
        elif (run := TURN.run()).status == JobRun.Status.FAILED:
            raise UserError(run.outcome)
    return True


def settle_after_import() -> None:
    """Waits for the lists after a small import. A large one's reads are left to the worker."""
    if events.last_sequence() - related_lists.progress().sequence < LARGE_IMPORT_EVENTS:
        with suppress(UserError):  # the rows are in, and the failure is logged and recorded
            settle(IMPORT_SECONDS)


def take_turn(time: int) -> str:
    return _index_updater(related_lists.generation()).run(time, TURN_SECONDS)


def catch_up(time: int) -> str:
    if backlog.size():  # an archive's articles are related only once they are indexed
        INDEX.run_unless_running()
    state = (
        "are up to date"
        if settle(NIGHT_SECONDS) and not backlog.size()
        else "are still catching up"
    )
    return f"Related lists {state}"


@lru_cache(maxsize=1)
def _index_updater(generation: bytes) -> IndexUpdater:
    """Returns the index updater, made anew if Redis and its stream of erased readers were lost."""
    return IndexUpdater()
