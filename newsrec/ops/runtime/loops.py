"""The parts of a site that are endless loops. Each runs until its event is set."""

import logging
from collections.abc import Callable
from contextlib import closing
from functools import partial
from threading import Event, Thread

from django.db import close_old_connections

from newsrec.ops.runtime.forks import stop_signal

Loop = Callable[[Event], None]
_RETRY_SECONDS = 5
_LONGEST_TICK_SECONDS = 15  # between two looks at the schedule, if no job is due before

logger = logging.getLogger(__name__)


def run(*loops: Loop, stop: Event | None = None) -> None:
    """Runs the loops side by side until `stop` is set, or without one until SIGINT or SIGTERM."""
    from newsrec.storage.activity import activity

    def end_waits(stop: Event) -> None:
        stop.wait()
        activity.wake()

    activity.listen()
    _side_by_side(*loops, end_waits, stop=stop or stop_signal())


def stream(stop: Event) -> None:
    from newsrec.headlines.watcher import HeadlineWatcher
    from newsrec.notifications.push.watcher import Watcher
    from newsrec.pages import stream
    from newsrec.storage.leased_loop import run_steps

    watcher = partial(run_steps, "watcher", Watcher().step)
    headline_watcher = partial(run_steps, "headline watcher", HeadlineWatcher().step)
    _side_by_side(stream.run, watcher, headline_watcher, stop=stop)


def courier(stop: Event) -> None:
    from newsrec.notifications.push.delivery import Deliverer
    from newsrec.storage.leased_loop import run_steps

    run_steps("courier", Deliverer().step, stop)


def scheduler(stop: Event) -> None:
    """Runs Celery beat, through its stores' failures."""
    from django_celery_beat.schedulers import DatabaseScheduler

    from newsrec.scheduling.queues import app

    while not stop.is_set():
        try:
            with closing(DatabaseScheduler(app=app, max_interval=_LONGEST_TICK_SECONDS)) as beat:
                while not stop.wait(beat.tick()):
                    pass
        except Exception:
            logger.exception("The scheduler failed, and starts again in %d s", _RETRY_SECONDS)
            close_old_connections()
            stop.wait(_RETRY_SECONDS)


def journal(stop: Event) -> None:
    from newsrec.journal import copies

    copies.keep_current(stop)


def _side_by_side(*loops: Loop, stop: Event) -> None:
    """Runs each loop on a thread. If one fails, the others are stopped, and its error is raised."""
    errors: list[BaseException] = []

    def run_one(loop: Loop) -> None:
        try:
            loop(stop)
        except BaseException as error:  # a panic in Polars is no Exception
            errors.append(error)
            stop.set()

    threads = [Thread(target=run_one, args=(loop,), daemon=True) for loop in loops]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]


BY_PART: dict[str, Loop] = {"stream": stream, "courier": courier, "scheduler": scheduler}
