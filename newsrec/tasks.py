"""Celery's tasks. `newsrec.celery` says when each runs, and on which queue.

Each imports its own work, so that a process loads only what its queue needs, and beat none of it.
"""

import gc
from typing import Any

from celery import Task
from celery.exceptions import Reject
from celery.signals import worker_before_create_process, worker_init, worker_ready, worker_shutdown

from newsrec.celery import LONGEST_RETRY_SECONDS, app, is_push_worker


class _KeptIfRetryFails(Task):  # type: ignore[type-arg]
    """A task that goes back to its queue if the broker refuses its retry. Celery would drop it."""

    def retry(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().retry(*args, **kwargs)
        except Reject as refusal:
            raise Reject(str(refusal), requeue=True) from refusal


# Fan-out is safe to run twice, so it is acknowledged once done. If a store fails it is tried
# again, for about an hour.
_fan_out_task = app.task(
    base=_KeptIfRetryFails,
    acks_late=True,
    autoretry_for=(Exception,),
    retry_backoff=True,
    retry_backoff_max=LONGEST_RETRY_SECONDS,
    max_retries=120,
)


@worker_init.connect
def _outlast_the_broker(**_: object) -> None:
    from newsrec.ops.runtime import acknowledgements

    acknowledgements.outlast_failures()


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


@worker_before_create_process.connect
def _share_memory(**_: object) -> None:
    """A collection in the child would write to every page that it shares with its parent."""
    gc.freeze()


@app.task
def nightly() -> None:
    from newsrec.scheduling.nightly import NIGHTLY
    from newsrec.scheduling.overdue import run_overdue

    run_overdue(NIGHTLY)


@app.task
def catch_up() -> None:
    """Makes up for what a crash, a failure or a stop has left undone."""
    from django_celery_beat.models import PeriodicTask

    from newsrec.scheduling.runs import fail_abandoned

    fail_abandoned()
    if not PeriodicTask.objects.filter(name=nightly.name, enabled=False).exists():
        nightly()


@app.task
def train_model() -> None:
    from newsrec.training.retraining import MODEL_IF_DUE

    MODEL_IF_DUE.run_unless_running()


@app.task
def run_sql_rule() -> None:
    from newsrec.offline.sql_rule.stored_lists import SQL_RULE

    SQL_RULE.run_unless_running()


@app.task
def send_highlights() -> None:
    from newsrec.notifications.highlights.rounds import HIGHLIGHTS

    HIGHLIGHTS.run_unless_running()


@app.task
def refresh_hot() -> None:
    from newsrec.pages.hot import HOT

    HOT.run_unless_running()


@app.task
def refresh_related() -> None:
    from newsrec.related import turns

    turns.take_turn_as_worker()


@app.task
def poll_feeds() -> None:
    from newsrec.sources.feeds.rounds import FEEDS

    FEEDS.run_unless_running()


@app.task
def pace() -> None:
    from newsrec.rules.pacing import PACING

    PACING.run_unless_running()


@app.task
def count_experiments() -> None:
    from newsrec.experiments.guards import EXPERIMENTS

    EXPERIMENTS.run_unless_running()


@app.task
def roll_up() -> None:
    from newsrec.reports.updating import ROLLUPS

    ROLLUPS.run_unless_running()


@app.task
def merge_follows() -> None:
    from newsrec.who_to_follow.graph_updates import GRAPH_CHANGES

    GRAPH_CHANGES.run_unless_running()


@app.task
def refresh_trends() -> None:
    from newsrec.trends.finding import TRENDS

    TRENDS.run_unless_running()


@_fan_out_task
def notify(occasion: list[Any], readers: list[int], wide: bool) -> None:
    from newsrec.notifications.push import fan_out
    from newsrec.notifications.push.offers import Occasion

    fan_out.notify(Occasion(*occasion), readers, wide)


@_fan_out_task
def sweep(occasion: list[Any], account: int | None, partition: int, count: int, after: int) -> None:
    from newsrec.notifications.push import fan_out
    from newsrec.notifications.push.offers import Occasion

    fan_out.sweep(Occasion(*occasion), account, partition, count, after)


@_fan_out_task
def reach_others(occasion: list[Any], after: int = 0) -> None:
    from newsrec.notifications.push import fan_out
    from newsrec.notifications.push.offers import Occasion

    fan_out.reach_others(Occasion(*occasion), after)


@_fan_out_task
def release(partition: int, count: int) -> None:
    from newsrec.notifications.push import fan_out

    fan_out.release(partition, count)


@app.task
def run_job(name: str) -> None:
    """For the desk's button."""
    from newsrec.scheduling.on_demand import ON_DEMAND

    ON_DEMAND[name].run_unless_running()
