"""Runs each of the night's jobs once a night, whenever and however often it is asked to.

The recorded runs decide, and beat only prompts. So two beats, a change of the clocks, a killed
worker and a site that was down are all the same case.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from zoneinfo import ZoneInfo

from django.utils import timezone

from newsrec.base.config import config
from newsrec.models import JobRun
from newsrec.scheduling.job import Job
from newsrec.scheduling.night import lease

_MOST_TRIES = 7  # by when the wait is longer than a day


def run_overdue(jobs: Sequence[Job]) -> None:
    """Runs tonight's overdue jobs. Retries go last, so one that hangs or crashes delays none."""
    if not any(is_overdue(job.name, timezone.now()) for job in jobs):
        return  # without the lease, which says that a night is running
    with lease().taken(wait=False) as mine:
        tonight = JobRun.objects.filter(started_at__gte=latest_night(timezone.now()))
        tried = set(tonight.values_list("job", flat=True).distinct())
        for job in sorted(jobs, key=lambda job: job.name in tried) if mine else ():
            if is_overdue(job.name, timezone.now()):
                job.run()


def is_overdue(job: str, now: datetime) -> bool:
    night = latest_night(now)
    tonight = JobRun.objects.filter(job=job, started_at__gte=night).order_by("-id")
    if not (runs := list(tonight[:_MOST_TRIES])):
        return _was_open_before(night)
    failures = list(takewhile(lambda run: run.status == JobRun.Status.FAILED, runs))
    if not failures:
        return False
    minutes = 4 ** (len(failures) - 1) - 1  # at once, then 3, 15, 63 and so on
    ended = runs[0].finished_at or runs[0].started_at
    return now >= ended + timedelta(seconds=minutes * config().minute_seconds)


def latest_night(now: datetime) -> datetime:
    """Returns when the last night began. A skipped time comes an hour late, and none twice."""
    zone = ZoneInfo(config().time_zone)
    days = (now.astimezone(zone).date() - timedelta(back) for back in range(3))
    nights = (datetime.combine(day, config().nightly_at, zone).astimezone(UTC) for day in days)
    return next(night for night in nights if night <= now)


def _was_open_before(night: datetime) -> bool:
    """Returns whether any job ran before this night, since a new site owes none."""
    first = JobRun.objects.order_by("id").first()
    return first is not None and first.started_at < night
