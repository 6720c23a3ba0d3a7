"""The Celery tasks of fan-out. Each imports its own work, so that other workers load none of it."""

from typing import Any

from celery import Task
from celery.exceptions import Reject
from celery.signals import worker_ready, worker_shutdown

from newsrec.scheduling.queues import LONGEST_RETRY_SECONDS, app, is_push_worker


class _KeptIfRetryFails(Task):  # type: ignore[type-arg]
    """A task that goes back to its queue if the broker refuses its retry. Celery would drop it."""

    def retry(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().retry(*args, **kwargs)
        except Reject as refusal:
            raise Reject(str(refusal), requeue=True) from refusal


# Fan-out is safe to run twice, so it is acknowledged once done. If a store fails it is tried
# again, for about an hour.
_RETRIED: dict[str, Any] = {
    "base": _KeptIfRetryFails,
    "acks_late": True,
    "autoretry_for": (Exception,),
    "retry_backoff": True,
    "retry_backoff_max": LONGEST_RETRY_SECONDS,
    "max_retries": 120,
}


@worker_ready.connect
def _note_start(sender: Any, **_: object) -> None:
    if is_push_worker(sender.hostname):
        from newsrec.notifications.push import recovery

        recovery.note_worker_start(sender.hostname)


@worker_shutdown.connect
def _note_stop(sender: Any, **_: object) -> None:
    if is_push_worker(sender.hostname):
        from newsrec.notifications.push import recovery

        recovery.note_worker_stop(sender.hostname)


@app.task(name="newsrec.tasks.notify", **_RETRIED)
def notify(event: list[Any], readers: list[int], wide: bool) -> None:
    from newsrec.notifications.push import fan_out
    from newsrec.notifications.push.candidates import NotificationEvent

    fan_out.notify(NotificationEvent(*event), readers, wide)


@app.task(name="newsrec.tasks.sweep", **_RETRIED)
def sweep(event: list[Any], account: int | None, partition: int, count: int, after: int) -> None:
    from newsrec.notifications.push import fan_out
    from newsrec.notifications.push.candidates import NotificationEvent

    fan_out.sweep(NotificationEvent(*event), account, partition, count, after)


@app.task(name="newsrec.tasks.reach_others", **_RETRIED)
def reach_others(event: list[Any], after: int) -> None:
    from newsrec.notifications.push import fan_out
    from newsrec.notifications.push.candidates import NotificationEvent

    fan_out.reach_others(NotificationEvent(*event), after)


@app.task(name="newsrec.tasks.release", **_RETRIED)
def release(partition: int, count: int) -> None:
    from newsrec.notifications.push import fan_out

    fan_out.release(partition, count)
