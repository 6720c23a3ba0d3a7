"""Starts jobs out of turn, and pauses their schedules."""

from contextlib import suppress

from django.db import transaction
from django_celery_beat.models import PeriodicTask
from kombu.exceptions import OperationalError
from redis import RedisError

from newsrec.audit.entries import Actor, Kind
from newsrec.base.errors import StoreDown, UserError
from newsrec.scheduling import night
from newsrec.scheduling.job import NIGHTLY_TASK, Job
from newsrec.scheduling.queues import BATCH, app
from newsrec.scheduling.runs import lease_of


def queue(job: str) -> None:
    try:
        app.send_task("newsrec.tasks.run_job", [job], queue=BATCH, retry=False)
    except OperationalError as error:
        raise StoreDown("The job queue's Redis", str(error)) from error


def run_now(actor: Actor, job: Job) -> bool:
    """Queues a job. Returns False if it is running, since a worker would then drop the request."""
    _require_right_to_run(actor, job.task_name)
    with suppress(RedisError):  # which queueing reports better
        if lease_of((job.on_demand or job).name).is_held():
            return False
    queue(job.name)
    actor.did("started", Kind.JOB, job.name)
    return True


def run_night(actor: Actor) -> bool:
    """Has a worker run the night's jobs in order. Returns False if a night is under way already."""
    _require_right_to_run(actor, NIGHTLY_TASK)
    if not night.ask():
        return False
    with suppress(OperationalError):  # each minute's `catch_up` finds the request too
        app.send_task("newsrec.tasks.run_night", queue=BATCH, retry=False)
    actor.did("started", Kind.JOB, "nightly")
    return True


def is_paused(task_name: str) -> bool:
    return bool(PeriodicTask.objects.filter(name=task_name, enabled=False).exists())


def _require_right_to_run(actor: Actor, task_name: str) -> None:
    actor.require_all_editions("Running a job")
    if is_paused(task_name):
        actor.require_admin("Running a job that is paused")


@transaction.atomic
def set_paused(actor: Actor, job: Job, paused: bool) -> bool:
    """Pauses or resumes a job, and every other on its schedule. Returns False if it was so.

    That lasts through a restart.
    """
    actor.require_admin("Pausing or resuming a job")
    actor.require_all_editions("Pausing or resuming a job")
    entry = PeriodicTask.objects.filter(name=job.task_name).first()
    if entry is None:
        raise UserError("The scheduler hasn't started yet, so there is no schedule to change.")
    if changed := bool(entry.enabled == paused):
        entry.enabled = not paused
        entry.save()
        states = {"paused": not paused}, {"paused": paused}
        actor.did("paused" if paused else "resumed", Kind.JOB, job.name, *states)
    return changed
