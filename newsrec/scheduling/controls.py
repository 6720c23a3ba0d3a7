"""Starts jobs on demand, pauses their schedules, and rolls back the model that one trained."""

from django.db import transaction
from django_celery_beat.models import PeriodicTask
from kombu.exceptions import OperationalError

from newsrec.audit.entries import Actor, Kind
from newsrec.base.errors import StoreDown, UserError
from newsrec.celery import BATCH, app
from newsrec.scheduling.roster import ROSTER, Duty
from newsrec.storage.rankers import serving_version
from newsrec.training import rollback


def queue(job: str) -> None:
    try:
        app.send_task("newsrec.tasks.run_job", [job], queue=BATCH, retry=False)
    except OperationalError as error:
        raise StoreDown("The job queue's Redis", str(error)) from error


def run_now(actor: Actor, job: str) -> None:
    if PeriodicTask.objects.filter(name=ROSTER[job].task, enabled=False).exists():
        actor.require_admin("Running a job that is paused")
    queue(job)
    actor.did("started", Kind.JOB, job)


@transaction.atomic
def set_paused(actor: Actor, duty: Duty, paused: bool) -> None:
    """Pauses or resumes a job, and every other on its schedule. That lasts through a restart."""
    actor.require_admin("Pausing or resuming a job")
    entry = PeriodicTask.objects.filter(name=duty.task).first()
    if entry is None:
        raise UserError("The scheduler hasn't started yet, so there is no schedule to change.")
    if entry.enabled == paused:
        entry.enabled = not paused
        entry.save()
        states = {"paused": not paused}, {"paused": paused}
        actor.did("paused" if paused else "resumed", Kind.JOB, duty.job, *states)


def roll_back(actor: Actor, expected: int | None = None) -> int | None:
    """Rolls back the serving model. With `expected`, a second click can't roll back another."""
    actor.require_admin("Rolling a model back")
    if expected not in (None, version := serving_version()):
        raise UserError(f"Model {expected} isn't the one that serves, so nothing was changed.")
    serving = rollback.roll_back()
    actor.did("rolled back", Kind.MODEL, version, {"serving": version}, {"serving": serving})
    return serving
