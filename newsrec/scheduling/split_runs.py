"""What a worker does for split runs that it didn't start."""

from collections.abc import Collection

from django.utils.module_loading import import_string

from newsrec.scheduling import controls, registry, split, split_tasks
from newsrec.scheduling.split_plan import Plan


def take_parts() -> None:
    """Works on each split run in turn, and leaves as soon as other work needs this worker."""
    for job in registry.split_jobs():
        if (plan := Plan.find(job.name)) and not split_tasks.other_work_waits():
            split.take_parts(plan, import_string(str(job.work)))


def carry_on(killed: Collection[str]) -> None:
    """Queues those of these jobs that left parts to do, but for the night's, which it retries."""
    for job in registry.split_jobs():
        if job.name in killed and not job.night_order and Plan.find(job.name):
            controls.queue(job.name)
