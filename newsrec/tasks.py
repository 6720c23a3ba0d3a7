"""Celery's tasks. `newsrec.celery` says when each runs, and on which queue."""

from newsrec.celery import app
from newsrec.feeds.rounds import FEEDS
from newsrec.jobs import related
from newsrec.jobs.hot import HOT
from newsrec.jobs.model import MODEL_IF_DUE
from newsrec.jobs.nightly import NIGHTLY
from newsrec.storage.lease import Lease


@app.task
def nightly() -> None:
    with Lease("nightly").taken(wait=False) as mine:
        for job in NIGHTLY if mine else ():
            job.run()


@app.task
def train_model() -> None:
    MODEL_IF_DUE.run_unless_running()


@app.task
def refresh_hot() -> None:
    HOT.run_unless_running()


@app.task
def refresh_related() -> None:
    related.take_turn_as_worker()


@app.task
def poll_feeds() -> None:
    FEEDS.run_unless_running()
