"""Runs a job under its lease, and records the run."""

import logging
from collections.abc import Callable

from django.db.models import QuerySet
from django.utils import timezone

from newsrec.base import clock, logs
from newsrec.models import JobRun
from newsrec.storage.lease import Lease

RUNS_KEPT = 1500  # of each job: a day's worth of a minute's job

logger = logging.getLogger(__name__)


def run(job: str, work: Callable[[int], str]) -> JobRun:
    with lease_of(job).taken(wait=True):
        return _recorded(job, work)


def run_unless_running(job: str, work: Callable[[int], str]) -> JobRun | None:
    with lease_of(job).taken(wait=False) as mine:
        return _recorded(job, work) if mine else None


def _recorded(job: str, work: Callable[[int], str]) -> JobRun:
    runs = JobRun.objects.filter(job=job)
    _fail(runs)
    run = JobRun.objects.create(job=job)
    with logs.about(job=job, run_id=run.pk):
        try:
            run.outcome, run.status = work(clock.now()), JobRun.Status.DONE
        except Exception as error:
            logger.exception("The job %s failed; its last result still serves", job)
            run.outcome, run.status = f"{type(error).__name__}: {error}", JobRun.Status.FAILED
    run.finished_at = timezone.now()
    run.save()
    if oldest := runs.order_by("-id")[RUNS_KEPT:].first():
        runs.filter(id__lte=oldest.id).delete()
    return run


def fail_abandoned() -> list[str]:
    """Marks as failed each run whose lease has lapsed, and returns their jobs."""
    jobs = []
    for pk, job in JobRun.objects.filter(status=JobRun.Status.RUNNING).values_list("pk", "job"):
        if not lease_of(job).is_held():
            _fail(JobRun.objects.filter(pk=pk))
            jobs.append(job)
    return jobs


def _fail(runs: QuerySet[JobRun]) -> None:
    runs.filter(status=JobRun.Status.RUNNING).update(
        status=JobRun.Status.FAILED,
        outcome="Its process ended before it did.",
        finished_at=timezone.now(),
    )


def lease_of(job: str) -> Lease:
    """Returns the lease that a process holds while it runs this job."""
    return Lease(f"job:{job}")
