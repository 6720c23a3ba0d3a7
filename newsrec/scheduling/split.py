"""Runs a job in parts by reader, which any number of workers share.

The process that runs the job makes the plan, takes parts as the others do, and swaps the results
in. So it needs no other worker, and the job stays one run under one lease. Each part has a lease
too: if that lapses before the part is done, its process was killed, and another takes it.
"""

import logging
from time import monotonic, sleep
from typing import Any

from threadpoolctl import threadpool_limits

from newsrec.base import logs
from newsrec.base.parts import in_parts
from newsrec.scheduling import split_plan, split_tasks
from newsrec.scheduling.reader_work import ReaderWork
from newsrec.scheduling.split_plan import Plan

MOST_UNSPLIT = 10_000  # readers, who are done about as soon as another worker would be ready
MOST_STARTS = 3  # of one part, which may itself be what kills its process

_POLL_SECONDS = 0.05
_WAIT_FOR_WORKERS_SECONDS = 1

logger = logging.getLogger(__name__)


class PartFailed(Exception):
    """A part of a split run failed, in whichever process."""


def run(job: str, kind: type[ReaderWork[Any]], time: int) -> str:
    """Does a job's work, or what a killed run left of it. Call it under the job's lease."""
    files, plan = kind.read_files(), Plan.find(job)
    if plan and plan.files == files:
        kept = plan.parts - len(plan.progress().starts)
        outcome = _run_split(plan, kind(plan.time, files))
        return f"{outcome}, of which an interrupted run had done {kept}"
    split_plan.discard(job)
    work = kind(time, files)
    reader_ids = work.reader_ids()
    work.begin()
    if len(reader_ids) <= max(MOST_UNSPLIT, work.part_size):
        work.meanwhile()
        parts = in_parts(reader_ids, work.part_size) if reader_ids else [[]]
        return work.swap_in(len(reader_ids), sum(work.store(work.results(p)) for p in parts))
    return _run_split(Plan.make(job, time, files, reader_ids, work.part_size), work)


def take_parts(plan: Plan, kind: type[ReaderWork[Any]]) -> None:
    """Works on another process's run, until no part is free or other work needs this worker."""
    work = kind(plan.time, plan.files)
    with logs.about(job=plan.job):
        while _do_next(plan, work) and not split_tasks.other_work_waits():
            pass


def _run_split(plan: Plan, work: ReaderWork[Any]) -> str:
    try:
        split_tasks.ask_for_a_worker()
        work.meanwhile()
        stored = _see_through(plan, work)
    finally:
        split_plan.discard(plan.job)  # before the swap, which can't be done twice
    return f"{work.swap_in(plan.readers, stored)}, in {plan.parts} parts"


def _see_through(plan: Plan, work: ReaderWork[Any]) -> int:
    """Takes parts or waits until all are done, and returns how many results they stored.

    A command leaves the parts to workers while any is at work, as it may be on a web machine.
    """
    patience = 0 if split_tasks.in_a_worker() else _WAIT_FOR_WORKERS_SECONDS
    seen_working = monotonic()
    while not (progress := plan.progress()).failure:
        if not progress.starts:
            return progress.stored
        started = (part for part, starts in progress.starts.items() if starts)
        if patience and any(plan.lease(part).is_held() for part in started):
            seen_working = monotonic()
        if monotonic() < seen_working + patience or not _do_next(plan, work):
            sleep(_POLL_SECONDS)
    raise PartFailed(progress.failure)


def _do_next(plan: Plan, work: ReaderWork[Any]) -> bool:
    """Does the first part that is to do and that nobody has, and returns whether there was one."""
    progress = plan.progress()
    for part in () if progress.failure else progress.starts:
        with plan.lease(part).taken(wait=False) as mine:
            if mine and (started := plan.start(part)):
                _do(plan, work, part, *started)
                return True
    return False


def _do(plan: Plan, work: ReaderWork[Any], part: int, starts: int, reader_ids: list[str]) -> None:
    """Does a part, and records in the plan that it is done or that it failed."""
    if starts > MOST_STARTS:
        plan.fail(part, f"Its process ended before it did, {MOST_STARTS} times.")
        return
    split_tasks.ask_for_a_worker()
    try:
        with threadpool_limits(1):
            result = work.results(reader_ids)
        if Plan.find(plan.job) == plan:  # or they would go among the next run's results
            plan.finish(part, work.store(result))
    except Exception as error:
        logger.exception("Part %d of the job %s failed", part, plan.job)
        plan.fail(part, f"{type(error).__name__}: {error}")
