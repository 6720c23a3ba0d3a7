"""The Celery app and its schedule.

Each queue has a worker of its own, so that nothing on `batch` can hold up `live`.
"""

import os
import warnings
from datetime import timedelta
from typing import Any

from celery import Celery
from celery.exceptions import SecurityWarning
from celery.schedules import crontab

from newsrec.base.addresses import broker_url
from newsrec.base.config import config

os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
# Run as root, as in a container, each worker would advise an option that `up` doesn't have.
warnings.filterwarnings("ignore", "You're running the worker with superuser", SecurityWarning)

LIVE = "live"
BATCH = "batch"
# Several times a minute, so that a new article has its list well within one.
RELATED_SECONDS = max(1, config().minute_seconds // 6)
PACING_SECONDS = COUNTING_SECONDS = max(1, config().minute_seconds // 4)
# The broker takes a task that waits for longer than its visibility time-out to be lost.
LONGEST_RETRY_SECONDS = 60
_VISIBILITY_SECONDS = 5 * LONGEST_RETRY_SECONDS


def push_queue(partition: int, wide: bool) -> str:
    return f"{'wide' if wide else 'quick'}.{partition}"


def is_push_worker(name: str) -> bool:
    """Whether this is a worker of fan-out. `up` names each worker after its queue."""
    return name.startswith(("wide.", "quick."))


def _every_night() -> dict[str, Any]:
    at = config().nightly_at
    return {"schedule": crontab(hour=at.hour, minute=at.minute), "options": {"queue": BATCH}}


def _every_minute(queue: str = LIVE, seconds: int = 0) -> dict[str, Any]:
    """A run that is still waiting when the next is due expires, so that none pile up."""
    seconds = seconds or config().minute_seconds
    return {
        "schedule": timedelta(seconds=seconds),
        "options": {"queue": queue, "expire_seconds": seconds},
    }


SCHEDULE = {
    "newsrec.tasks.nightly": _every_night(),
    "newsrec.tasks.train_model": _every_minute(BATCH, seconds=60 * config().minute_seconds),
    "newsrec.tasks.run_sql_rule": _every_minute(BATCH, seconds=60 * config().minute_seconds),
    "newsrec.tasks.send_highlights": _every_minute(BATCH, seconds=5 * config().minute_seconds),
    "newsrec.tasks.merge_follows": _every_minute(BATCH, seconds=10 * config().minute_seconds),
    "newsrec.tasks.refresh_trends": _every_minute(),
    "newsrec.tasks.refresh_hot": _every_minute(),
    "newsrec.tasks.refresh_related": _every_minute(seconds=RELATED_SECONDS),
    "newsrec.tasks.pace": _every_minute(seconds=PACING_SECONDS),
    "newsrec.tasks.count_experiments": _every_minute(seconds=COUNTING_SECONDS),
    "newsrec.tasks.roll_up": _every_minute(BATCH),
    # It waits on other people's servers, which nothing on `live` may do.
    "newsrec.tasks.poll_feeds": _every_minute(BATCH),
}

_ENTRIES = SCHEDULE | {"newsrec.tasks.catch_up": _every_minute(BATCH)}

app = Celery("newsrec")
app.conf.update(
    beat_schedule={task: {"task": task, **when} for task, when in _ENTRIES.items()},
    beat_scheduler="django_celery_beat.schedulers:DatabaseScheduler",
    # A Redis that is full or has been demoted answers with errors, which would stop a worker.
    broker_channel_error_retry=True,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={
        "global_keyprefix": f"{config().redis_prefix}:celery:",
        # By default, a sender waits for ever on a broker that hangs.
        "socket_connect_timeout": 2,
        "socket_keepalive": True,
        "socket_timeout": 3,
        # A killed worker's fan-out goes to the next within five minutes, and not in an hour.
        "unacked_restore_throttle": 1,
        "visibility_timeout": _VISIBILITY_SECONDS,
    },
    broker_url=broker_url(config()),
    task_default_queue=BATCH,
    task_ignore_result=True,
    task_routes={task: {"queue": when["options"]["queue"]} for task, when in SCHEDULE.items()},
    # A job that hangs would keep its lease for ever. Only the batch worker's pool enforces this.
    task_time_limit=12 * 3600,
    timezone=config().time_zone,
    worker_cancel_long_running_tasks_on_connection_loss=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_proc_alive_timeout=60,  # a busy machine may be slow to start a task's process
    worker_prefetch_multiplier=1,
)
app.autodiscover_tasks(["newsrec"])
