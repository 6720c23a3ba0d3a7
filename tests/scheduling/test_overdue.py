"""Which of the night's jobs are owed, with the clock in the test's hands."""

import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone
from django_celery_beat.models import IntervalSchedule, PeriodicTask

from newsrec import celery
from newsrec.models import JobRun
from newsrec.scheduling.job import Job
from newsrec.scheduling.overdue import run_overdue
from newsrec.scheduling.runs import fail_abandoned


@pytest.fixture
def prompt(site, monkeypatch):
    """Asks for the night twice at every step, as two beats would. Returns when the job ran."""

    def from_then_on(start, span, step=timedelta(minutes=30), work=str):
        moment = start
        monkeypatch.setattr(timezone, "now", lambda: moment)
        Job("by_day", str).run()
        while moment < start + span:
            run_overdue([Job("by_night", work)] * 2)
            moment += step
        return [run.started_at for run in JobRun.objects.filter(job="by_night").order_by("id")]

    return from_then_on


@pytest.mark.parametrize(
    ("zone", "at", "noon", "nights"),
    [
        (
            "Europe/Paris",
            "02:30",
            "2027-03-26",
            ["27 02:30+0100", "28 03:30+0200", "29 02:30+0200"],
        ),
        (
            "Europe/Paris",
            "02:30",
            "2027-10-29",
            ["30 02:30+0200", "31 02:30+0200", "01 02:30+0100"],
        ),
        (
            "America/Havana",
            "0:00",
            "2027-03-12",
            ["13 00:00-0500", "14 01:00-0400", "15 00:00-0400"],
        ),
    ],
    ids=["skipped", "repeated", "skipped-midnight"],
)
def test_a_night_comes_once_when_the_clocks_change(prompt, configure, zone, at, noon, nights):
    configure(time_zone=zone, nightly_at=at)
    times = prompt(datetime.fromisoformat(f"{noon}T12:00Z"), timedelta(days=3))
    assert [f"{time.astimezone(ZoneInfo(zone)):%d %H:%M%z}" for time in times] == nights


def test_a_site_that_was_down_for_days_makes_up_one_night(prompt):
    opened, back = datetime(2027, 1, 1, 12, tzinfo=UTC), datetime(2027, 1, 5, 15, tzinfo=UTC)
    assert prompt(opened, timedelta(hours=2)) == []
    assert prompt(back, timedelta(hours=2)) == [back]


def test_a_job_that_keeps_failing_is_tried_less_and_less_often(prompt):
    night, minute = datetime(2027, 1, 1, 3, tzinfo=UTC), timedelta(minutes=1)
    times = prompt(night - minute, 90 * minute, minute, work=lambda time: 1 / 0)
    assert [(time - night) // minute for time in times] == [0, 0, 3, 18, 81]


def test_a_job_that_kills_its_worker_holds_up_no_other_and_waits_from_its_end(site, monkeypatch):
    moment = datetime(2027, 1, 1, 2, tzinfo=UTC)
    monkeypatch.setattr(timezone, "now", lambda: moment)
    Job("by_day", str).run()
    moment += timedelta(hours=1)
    for _ in range(3):
        with suppress(SystemExit):
            run_overdue([Job("deadly", sys.exit), Job("later", str)])
        moment += timedelta(minutes=20)
        fail_abandoned()
    runs = JobRun.objects.order_by("id").values_list("job", flat=True)
    assert list(runs) == ["by_day", "deadly", "later", "deadly"]


def test_a_paused_night_is_not_made_up(site):
    JobRun.objects.create(job="portraits")
    every = IntervalSchedule.objects.create(every=1, period="days")
    PeriodicTask.objects.create(name=celery.nightly.name, interval=every, enabled=False)
    celery.catch_up()
    assert [run.status for run in JobRun.objects.all()] == ["failed"]
    PeriodicTask.objects.update(enabled=True)
    celery.catch_up()
    assert [run.status for run in JobRun.objects.order_by("id")] == ["failed", "done"]
