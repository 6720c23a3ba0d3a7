"""The status of each job: its last run, and whether the next is overdue."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db.models import Min
from django_celery_beat.models import PeriodicTask

from newsrec.base.config import config
from newsrec.models import JobRun
from newsrec.scheduling.roster import ROSTER, Duty

GRACE = timedelta(minutes=5)
NIGHT_GRACE = timedelta(hours=26)  # a day, and time for the jobs ahead of it
_UNITS = {"hour": 3600, "minute": 60, "second": 1}


@dataclass(frozen=True)
class JobStatus:
    duty: Duty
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
        if (interval := self.duty.interval) is None:
            return f"Nightly at {config().nightly_at:%H:%M}"
        seconds = max(1, round(interval.total_seconds()))
        unit = next(unit for unit, length in _UNITS.items() if seconds % length == 0)
        count = seconds // _UNITS[unit]
        return f"Every {unit}" if count == 1 else f"Every {count} {unit}s"


def job_statuses(now: datetime) -> list[JobStatus]:
    paused = set(PeriodicTask.objects.filter(enabled=False).values_list("name", flat=True))
    # A job that has never run has been due since the site's first start, which made its admin.
    opened = User.objects.aggregate(first=Min("date_joined"))["first"] or now
    return [_status(duty, duty.task in paused, opened, now) for duty in ROSTER.values()]


def seconds_of(run: JobRun) -> float | None:
    return (run.finished_at - run.started_at).total_seconds() if run.finished_at else None


def _status(duty: Duty, paused: bool, opened: datetime, now: datetime) -> JobStatus:
    runs = list(JobRun.objects.filter(job=duty.job).order_by("-id")[:2])
    running = runs.pop(0) if runs and runs[0].status == JobRun.Status.RUNNING else None
    last = runs[0] if runs else None
    since = (last.finished_at or last.started_at) if last else opened
    late = now - since > (NIGHT_GRACE if duty.interval is None else 2 * duty.interval + GRACE)
    return JobStatus(duty, last, running, paused, since if late else None)
