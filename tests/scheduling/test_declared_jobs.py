"""What the capabilities declare becomes Celery's tasks and beat's schedule."""

import subprocess
import sys

import pytest
from django.utils.module_loading import import_string

from newsrec import celery
from newsrec.base.declarations import declarations
from newsrec.scheduling.job import Job
from newsrec.scheduling.registry import all_jobs, nightly_jobs, on_demand

# Beat's rows hold these names, and with them which jobs are paused. Seconds, and the queue.
RELEASED_SCHEDULE = {
    "catch_up": (60, "batch"),
    "count_experiments": (15, "live"),
    "merge_follows": (600, "batch"),
    "pace": (15, "live"),
    "poll_feeds": (60, "batch"),
    "refresh_hot": (60, "live"),
    "refresh_related": (10, "live"),
    "refresh_trends": (60, "live"),
    "roll_up": (60, "batch"),
    "run_sql_rule": (3600, "batch"),
    "send_highlights": (300, "batch"),
    "train_model": (3600, "batch"),
}


def test_every_job_has_a_name_of_its_own_work_that_exists_and_a_task_that_beat_sends():
    declared = {e for m in declarations("jobs") for e in vars(m).values() if isinstance(e, Job)}
    assert declared == {*all_jobs().values(), *map(on_demand, all_jobs())}
    for name, job in all_jobs().items():
        paths = filter(None, (job.work, job.before_task, on_demand(name).work))
        assert all(callable(import_string(path)) for path in paths)
        assert job.purpose and (job.every or job in nightly_jobs())
        assert job.task_name in celery.app.conf.beat_schedule.keys() & celery.app.tasks.keys()


def test_tasks_keep_the_names_that_beat_has_stored():
    for task, expected in RELEASED_SCHEDULE.items():
        entry = celery.app.conf.beat_schedule[f"newsrec.tasks.{task}"]
        assert (entry["schedule"].total_seconds(), entry["options"]["queue"]) == expected
    assert "newsrec.tasks.nightly" in celery.app.conf.beat_schedule


def test_the_night_runs_its_jobs_in_this_order():
    assert " ".join(job.name for job in nightly_jobs()) == (
        "related portraits hot groups als model lists graph follow_model social_tidying coverage "
        "retention"
    )


@pytest.mark.slow
def test_reading_the_schedule_loads_none_of_the_work():
    code = "import sys, newsrec.celery; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "newsrec.pages.jobs" in loaded
    assert {"newsrec.models", "newsrec.pages.hot", "lightgbm", "numba", "polars"}.isdisjoint(loaded)


@pytest.mark.slow
def test_the_models_that_beat_loads_bring_no_engine():
    code = "import sys, django, newsrec.celery; django.setup(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "newsrec.models" in loaded
    assert {"numba", "numpy"}.isdisjoint(loaded)
