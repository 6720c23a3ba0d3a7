"""The status of each job: its last run, and whether the next is overdue."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db.models import Min
from django_celery_beat.models import PeriodicTask

from newsrec.base.config import config
from newsrec.models import JobRun
from newsrec.scheduling.job import Job
from newsrec.scheduling.registry import all_jobs

GRACE = timedelta(minutes=5)
NIGHT_GRACE = timedelta(hours=26)  # a day, and time for the jobs ahead of it
_UNITS = {"hour": 3600, "minute": 60, "second": 1}
# Django's ORM can't limit the parts of a union on SQLite.
_LATEST_RUNS = """
    SELECT * FROM (SELECT * FROM newsrec_jobrun WHERE job = %s ORDER BY id DESC LIMIT 2) AS runs"""


@dataclass(frozen=True)
class JobStatus:
    job: Job
    last: JobRun | None  # that has ended
    running: JobRun | None
    paused: bool
    late_since: datetime | None  # when it last finished, if that is too long ago

    @property
    def failed(self) -> bool:
        return self.last is not None and self.last.status == JobRun.Status.FAILED

    @property
    def seconds(self) -> float | None:
        return seconds_of(self.last) if self.last else None

    @property
    def schedule(self) -> str:
        if (interval := self.job.interval) is None:
            return f"Nightly at {config().nightly_at:%H:%M}"
        seconds = max(1, round(interval.total_seconds()))
        unit = next(unit for unit, length in _UNITS.items() if seconds % length == 0)
        count = seconds // _UNITS[unit]
        return f"Every {unit}" if count == 1 else f"Every {count} {unit}s"


def job_statuses(now: datetime) -> list[JobStatus]:
    paused = set(PeriodicTask.objects.filter(enabled=False).values_list("name", flat=True))
    # A job that has never run has been due since the site's first start, which made its admin.
    opened = User.objects.aggregate(first=Min("date_joined"))["first"] or now
    jobs = all_jobs().values()
    runs = _latest_runs([job.name for job in jobs])
    return [_status(job, runs[job.name], job.task_name in paused, opened, now) for job in jobs]


def seconds_of(run: JobRun) -> float | None:
    return (run.finished_at - run.started_at).total_seconds() if run.finished_at else None


def _latest_runs(names: list[str]) -> dict[str, list[JobRun]]:
    """Returns each job's last two runs, newest first, by one query: every desk page asks."""
    runs: dict[str, list[JobRun]] = {name: [] for name in names}
    query = " UNION ALL ".join([_LATEST_RUNS] * len(names))
    for run in JobRun.objects.raw(f"{query} ORDER BY id DESC", names):
        runs[run.job].append(run)
    return runs


def _status(
    job: Job, runs: list[JobRun], paused: bool, opened: datetime, now: datetime
) -> JobStatus:
    running = runs.pop(0) if runs and runs[0].status == JobRun.Status.RUNNING else None
    last = runs[0] if runs else None
    since = (last.finished_at or last.started_at) if last else opened
    late = now - since > (NIGHT_GRACE if job.interval is None else 2 * job.interval + GRACE)
    return JobStatus(job, last, running, paused, since if late else None)
