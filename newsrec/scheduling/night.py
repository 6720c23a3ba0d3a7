"""Keeps to one night at a time, and runs a whole one out of turn when somebody asks for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from newsrec.scheduling.registry import nightly_jobs
from newsrec.storage import redis
from newsrec.storage.lease import Lease


def lease() -> Lease:
    """Returns the lease that a process holds while it runs the night's jobs."""
    return Lease("nightly")


def state() -> Literal["running", "waiting"] | None:
    """Returns whether a night is running, or has been asked for and waits for a worker."""
    if lease().is_held():
        return "running"
    return "waiting" if redis.client().exists(_request()) else None


def ask() -> bool:
    """Asks for a night, unless one is running or waiting. Returns whether it did."""
    return not lease().is_held() and bool(redis.client().set(_request(), 1, nx=True))


def run_if_asked() -> None:
    """Runs the night that was asked for, once however many workers are told to."""
    if state() == "waiting":
        with lease().taken(wait=False) as mine:
            if mine and redis.client().exists(_request()):
                with answering_requests():
                    for job in nightly_jobs():
                        job.run()


@contextmanager
def answering_requests() -> Iterator[None]:
    """Counts the block, which holds the lease, as the night that anyone has asked for."""
    redis.client().delete(_request())  # so that a job which kills its worker isn't tried for ever
    yield
    redis.client().delete(_request())  # made by a press just as the lease was taken


def _request() -> str:
    return redis.key("night", "asked")
