"""Celery's entry point: a task and a place in beat's schedule for each job that is declared."""

import os
import sys
from datetime import timedelta
from typing import Any

from celery.schedules import crontab
from celery.signals import worker_init
from django.utils.module_loading import import_string

from newsrec.base import garbage, logs
from newsrec.base.config import config
from newsrec.scheduling import registry, split_tasks
from newsrec.scheduling.job import NIGHTLY_TASK, Job
from newsrec.scheduling.queues import BATCH, app

garbage.collect_less_often()
logs.install_celery_hooks()


@app.task(name=NIGHTLY_TASK)
def nightly() -> None:
    from newsrec.scheduling.overdue import run_overdue

    run_overdue(registry.nightly_jobs())


@app.task(name="newsrec.tasks.run_night")
def run_night() -> None:
    """Runs the night if it was asked for out of turn, as by the desk's button."""
    from newsrec.scheduling.night import run_if_asked

    run_if_asked()


@app.task(name="newsrec.tasks.catch_up")
def catch_up() -> None:
    """Makes up for what a crash, a failure or a stop has left undone."""
    from django_celery_beat.models import PeriodicTask

    from newsrec.scheduling.runs import fail_abandoned
    from newsrec.scheduling.split_runs import carry_on

    carry_on(fail_abandoned())
    run_night()
    if not PeriodicTask.objects.filter(name=NIGHTLY_TASK, enabled=False).exists():
        nightly()


@app.task(name="newsrec.tasks.run_job")
def run_job(name: str) -> None:
    """Runs a job that was asked for out of turn, as by the desk's button."""
    registry.on_demand(name).run_unless_running()


@app.task(name=split_tasks.TASK)
def take_parts() -> None:
    from newsrec.scheduling.split_runs import take_parts

    take_parts()


def _add_task(job: Job) -> None:
    @app.task(name=job.task_name)
    def run() -> None:
        if job.before_task:
            import_string(job.before_task)()
        job.run_unless_running()


def _schedule(task: str, when: timedelta | crontab, queue: str) -> None:
    options: dict[str, Any] = {"queue": queue}
    if isinstance(when, timedelta):  # a run that waits until the next is due expires
        options["expire_seconds"] = round(when.total_seconds())
    app.conf.beat_schedule[task] = {"task": task, "schedule": when, "options": options}


@worker_init.connect
def _tolerate_redis_failures(**_: object) -> None:
    from newsrec.scheduling import acknowledgements

    acknowledgements.tolerate_redis_failures()


@worker_init.connect
def _keep_to_one_core(**_: object) -> None:
    """Has each task use one core, or workers on one machine would only slow each other down."""
    os.environ.setdefault("POLARS_MAX_THREADS", "1")
    if polars := sys.modules.get("polars"):  # which `up` has loaded, though it has run nothing
        polars.Config.reload_env_vars()


_night = config().nightly_at
_schedule(NIGHTLY_TASK, crontab(hour=_night.hour, minute=_night.minute), BATCH)
_schedule(catch_up.name, timedelta(seconds=config().minute_seconds), BATCH)
for _job in registry.all_jobs().values():
    if _job.interval:
        _add_task(_job)
        _schedule(_job.task_name, _job.interval, _job.queue)
app.conf.task_routes = {
    task: {"queue": entry["options"]["queue"]} for task, entry in app.conf.beat_schedule.items()
}
app.autodiscover_tasks(["newsrec.notifications.push", "newsrec.sources.web_pages"])
