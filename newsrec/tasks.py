"""Celery's tasks. `newsrec.celery` says when each runs, and on which queue."""

from typing import Any

from newsrec.celery import app
from newsrec.feeds.rounds import FEEDS
from newsrec.highlights.rounds import HIGHLIGHTS
from newsrec.jobs import related
from newsrec.jobs.experiments import EXPERIMENTS
from newsrec.jobs.graph import GRAPH_CHANGES
from newsrec.jobs.hot import HOT
from newsrec.jobs.model import MODEL, MODEL_IF_DUE
from newsrec.jobs.nightly import NIGHTLY
from newsrec.jobs.pacing import PACING
from newsrec.jobs.rollups import ROLLUPS
from newsrec.jobs.sql_rule import SQL_RULE
from newsrec.jobs.trends import TRENDS
from newsrec.push import fan_out
from newsrec.push.offers import Occasion
from newsrec.storage.lease import Lease

# By the names on the roster. Asked for by hand, training doesn't wait until it is due, and
# related lists are left to the worker that has their indexes.
ON_DEMAND = {
    job.name: job for job in (*NIGHTLY, FEEDS, PACING, ROLLUPS, MODEL, SQL_RULE, HIGHLIGHTS)
}
ON_DEMAND |= {job.name: job for job in (GRAPH_CHANGES, TRENDS, EXPERIMENTS)}
ON_DEMAND[related.TURN.name] = related.RELATED

# Fan-out is safe to run twice, so it is acknowledged once done, and tried again if a store fails.
_fan_out_task = app.task(
    acks_late=True, autoretry_for=(Exception,), retry_backoff=True, max_retries=8
)


@app.task
def nightly() -> None:
    with Lease("nightly").taken(wait=False) as mine:
        for job in NIGHTLY if mine else ():
            job.run()


@app.task
def train_model() -> None:
    MODEL_IF_DUE.run_unless_running()


@app.task
def run_sql_rule() -> None:
    SQL_RULE.run_unless_running()


@app.task
def send_highlights() -> None:
    HIGHLIGHTS.run_unless_running()


@app.task
def refresh_hot() -> None:
    HOT.run_unless_running()


@app.task
def refresh_related() -> None:
    related.take_turn_as_worker()


@app.task
def poll_feeds() -> None:
    FEEDS.run_unless_running()


@app.task
def pace() -> None:
    PACING.run_unless_running()


@app.task
def count_experiments() -> None:
    EXPERIMENTS.run_unless_running()


@app.task
def roll_up() -> None:
    ROLLUPS.run_unless_running()


@app.task
def merge_follows() -> None:
    GRAPH_CHANGES.run_unless_running()


@app.task
def refresh_trends() -> None:
    TRENDS.run_unless_running()


@_fan_out_task
def notify(occasion: list[Any], readers: list[int], wide: bool) -> None:
    fan_out.notify(Occasion(*occasion), readers, wide)


@_fan_out_task
def sweep(occasion: list[Any], account: int | None, partition: int, count: int, after: int) -> None:
    fan_out.sweep(Occasion(*occasion), account, partition, count, after)


@_fan_out_task
def reach_others(occasion: list[Any]) -> None:
    fan_out.reach_others(Occasion(*occasion))


@_fan_out_task
def release(partition: int, count: int) -> None:
    fan_out.release(partition, count)


@app.task
def run_job(name: str) -> None:
    """For the desk's button."""
    ON_DEMAND[name].run_unless_running()
