"""Runs a job under its lease, and records the run."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from django.utils import timezone

from newsrec import clock
from newsrec.models import JobRun
from newsrec.storage.lease import Lease

RUNS_KEPT = 1500  # of each job: a day's worth of a minute's job

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """`work` must be safe to run twice, and must swap its result in only once it is whole."""

    name: str
    work: Callable[[int], str]

    def run(self) -> JobRun:
        """If another process is running this job, wait for it first."""
        with Lease(f"job:{self.name}").taken(wait=True):
            return self._recorded()

    def run_unless_running(self) -> JobRun | None:
        with Lease(f"job:{self.name}").taken(wait=False) as mine:
            return self._recorded() if mine else None

    def _recorded(self) -> JobRun:
        runs = JobRun.objects.filter(job=self.name)
        runs.filter(status=JobRun.Status.RUNNING).update(
            status=JobRun.Status.FAILED, outcome="Its process ended before it did."
        )
        run = JobRun.objects.create(job=self.name)
        try:
            run.outcome, run.status = self.work(clock.now()), JobRun.Status.DONE
        except Exception as error:
            logger.exception("The job %s failed; its last result still serves", self.name)
            run.outcome, run.status = f"{type(error).__name__}: {error}", JobRun.Status.FAILED
        run.finished_at = timezone.now()
        run.save()
        if oldest := runs.order_by("-id")[RUNS_KEPT:].first():
            runs.filter(id__lte=oldest.id).delete()
        return run
