"""Checks that a running site's processes do their work, on whichever machines they are."""

import time
from collections.abc import Iterator
from datetime import timedelta

from newsrec.base import clock
from newsrec.base.config import Config
from newsrec.base.time import as_datetime
from newsrec.ops.doctor.findings import Finding, fault, ok, warning
from newsrec.scheduling import backlogs, runs
from newsrec.scheduling.queues import BATCH, LIVE
from newsrec.scheduling.status import JobStatus, job_statuses
from newsrec.storage import refresh_barrier
from newsrec.storage.lease import STREAM, Lease
from newsrec_core.time import SECOND

MOST_STREAM_LAG = 10 * SECOND
WORKER_START_SECONDS = 3
_RESTART = "See the site's log for why. Restart `newsrec up`, with {} among its parts."


def grace_period(config: Config) -> timedelta:
    """Returns how long a process that has started may take to show some work."""
    return timedelta(seconds=max(60, 3 * config.minute_seconds))


def examine(config: Config, uptime: timedelta) -> Iterator[Finding]:
    now, starting = clock.now(), uptime < grace_period(config)
    if count := refresh_barrier.web_processes():
        yield ok("web", f"Web processes that are serving: {count}.")
    else:
        level = warning if starting else fault
        yield level("web", "No web process is serving.", _RESTART.format("web"))
    yield _stream(now, starting)
    if starting:
        yield ok("workers", "The site has only just started, so they aren't judged.")
        return
    yield from _workers(config, now)
    if not Lease("push:courier").is_held():
        yield fault("courier", "No process delivers notifications.", _RESTART.format("courier"))


def _stream(now: int, starting: bool) -> Finding:
    fix = _RESTART.format("stream")
    if not Lease(STREAM).is_held():
        level = warning if starting and backlogs.stream_lag(now) < MOST_STREAM_LAG else fault
        return level("stream", "No process is applying events, so pages learn nothing new.", fix)
    length, lag = backlogs.exposures(now)
    if lag > MOST_STREAM_LAG:
        message = f"{length:,} served pages wait for the log, the oldest for {lag // SECOND} s."
        return (warning if starting else fault)("stream", message, fix)
    return ok("stream", "A process is applying events.")


def _workers(config: Config, now: int) -> Iterator[Finding]:
    statuses, waiting = job_statuses(as_datetime(now)), backlogs.tasks()
    idle = [queue for queue in (LIVE, BATCH) if _is_idle(queue, statuses, config, now)]
    for queue in idle:
        if waiting[queue]:
            message = f"No worker takes the {queue} queue, where {waiting[queue]:,} tasks wait."
            yield fault("workers", message, _RESTART.format(queue))
    if idle and not any(waiting[queue] for queue in idle):
        yield fault("scheduler", "No jobs are being sent to workers.", _RESTART.format("scheduler"))
    if not idle:
        yield ok("workers", "The scheduler sends jobs, and workers run them.")
    if stuck := _not_shrinking({q: n for q, n in waiting.items() if n and q not in (LIVE, BATCH)}):
        message = f"These queues of notifications aren't shrinking: {', '.join(stuck)}."
        yield warning("workers", message, f"If that lasts: {_RESTART.format('push')}")


def _not_shrinking(lengths: dict[str, int]) -> list[str]:
    """Returns the queues that get no shorter in the time that `up` needs to start their workers."""
    deadline = time.monotonic() + WORKER_START_SECONDS
    while lengths and time.monotonic() < deadline:
        time.sleep(0.25)
        now = backlogs.tasks()
        lengths = {queue: length for queue, length in lengths.items() if now[queue] >= length}
    return list(lengths)


def _is_idle(queue: str, statuses: list[JobStatus], config: Config, now: int) -> bool:
    """Returns whether a queue that has jobs for every minute has run none lately."""
    theirs = [each for each in statuses if each.job.queue == queue]
    minute = timedelta(seconds=config.minute_seconds)
    if all(each.paused or (each.job.interval or timedelta.max) > minute for each in theirs):
        return False
    since = as_datetime(now) - grace_period(config)
    return not any(
        (each.running and runs.lease_of(each.job.name).is_held())
        or (each.last and (each.last.finished_at or each.last.started_at) > since)
        for each in theirs
    )
