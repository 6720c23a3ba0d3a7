"""The state of the whole site, read from its stores at each scrape."""

import logging
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from typing import Any

from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily as Gauge

from newsrec.base import clock
from newsrec.models import FeedSource, JobRun
from newsrec.scheduling import backlogs
from newsrec.scheduling.status import job_statuses
from newsrec.storage import articles, deadlines, redis
from newsrec.storage.log import events
from newsrec_core.time import SECOND

TIMEOUT_SECONDS = 2

logger = logging.getLogger(__name__)


def of_the_site() -> Iterator[Gauge]:
    """Yields the site's gauges, leaving out any that its store can't give in time."""
    pings = {store: deadlines.start(probe) for store, probe in _PINGS.items()}
    readings = [deadlines.start(probe) for probe in _READINGS]
    asked: list[Future[Any]] = [*pings.values(), *readings]
    done, _ = wait(asked, TIMEOUT_SECONDS)
    up = {store: ping in done and not ping.exception() for store, ping in pings.items()}
    yield _by("store", "store_up", "Whether the store answered in time.", up)
    for reading in filter(done.__contains__, readings):
        if not (error := reading.exception()):
            yield from reading.result()
        elif all(up.values()):
            logger.error("A gauge can't be read", exc_info=error)


def gauge(name: str, meaning: str, value: float) -> Gauge:
    return Gauge(f"newsrec_{name}", meaning, value)


def _by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> Gauge:
    family = Gauge(f"newsrec_{name}", meaning, labels=[label])
    for labelled, value in values.items():
        family.add_metric([labelled], value)
    return family


def _stream() -> list[Gauge]:
    lag = backlogs.stream_lag(clock.now()) / SECOND
    return [gauge("fold_lag_seconds", "The age of the oldest event not yet applied.", lag)]


def _exposures() -> list[Gauge]:
    length, lag = backlogs.exposures(clock.now())
    return [
        gauge("exposure_queue_length", "Pages served and not yet in the log.", length),
        gauge("exposure_queue_lag_seconds", "The age of the oldest of them.", lag / SECOND),
    ]


def _tasks() -> list[Gauge]:
    return [_by("queue", "queue_length", "Tasks that wait for a worker.", backlogs.tasks())]


def _deliveries_and_feeds() -> list[Gauge]:
    lag = backlogs.delivery_lag(clock.now()) / SECOND
    failing = FeedSource.objects.filter(failures__gt=0).count()
    return [
        gauge("delivery_lag_seconds", "How overdue the most overdue notification is.", lag),
        gauge("feeds_failing", "Feeds whose last poll failed.", failing),
    ]


def _jobs() -> list[Gauge]:
    statuses = {each.job.name: each for each in job_statuses(timezone.now())}
    successes = JobRun.objects.filter(status=JobRun.Status.DONE).order_by("-id")
    ends = {
        job: run.finished_at.timestamp()
        for job in statuses
        if (run := successes.filter(job=job).first()) and run.finished_at
    }
    seconds = {job: each.seconds for job, each in statuses.items() if each.seconds is not None}
    failed = {job: each.failed for job, each in statuses.items()}
    late = {job: bool(each.late_since) and not each.paused for job, each in statuses.items()}
    # Prometheus keeps the label `job` for itself.
    return [
        _by("name", "job_last_success_timestamp_seconds", "When its last good run ended.", ends),
        _by("name", "job_last_duration_seconds", "How long its last run took.", seconds),
        _by("name", "job_failed", "Whether its last run failed.", failed),
        _by("name", "job_late", "Whether its next run is overdue.", late),
    ]


_PINGS: dict[str, Callable[[], object]] = {
    "redis": lambda: redis.client().ping(),
    "broker": backlogs.tasks,
    "mongodb": articles.server_time,
    "sql": lambda: (events.last_sequence(), JobRun.objects.exists()),
}
_READINGS = (_stream, _exposures, _tasks, _deliveries_and_feeds, _jobs)
