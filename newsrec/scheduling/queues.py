"""The Celery app and its queues.

Each queue has a worker of its own, so that nothing on `batch` can hold up `live`.
"""

import os
import socket
import warnings

from celery import Celery
from celery.exceptions import SecurityWarning

from newsrec.base.addresses import broker_url
from newsrec.base.config import config
from newsrec.storage import broker

os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
# Run as root, as in a container, each worker would advise an option that `up` doesn't have.
warnings.filterwarnings("ignore", "You're running the worker with superuser", SecurityWarning)

LIVE = "live"
BATCH = "batch"
# The broker takes a task that waits for longer than its visibility time-out to be lost.
LONGEST_RETRY_SECONDS = 60
_VISIBILITY_SECONDS = 5 * LONGEST_RETRY_SECONDS


def push_queue(partition: int, wide: bool) -> str:
    return f"{'wide' if wide else 'quick'}.{partition}"


def worker_name(queue: str) -> str:
    return f"{queue}@{socket.gethostname()}"


def is_push_worker(name: str) -> bool:
    """Whether this is a worker of fan-out. `up` names each worker after its queue."""
    return name.startswith(("wide.", "quick."))


app = Celery("newsrec")
app.conf.update(
    beat_scheduler="django_celery_beat.schedulers:DatabaseScheduler",
    # A Redis that is full or has been demoted answers with errors, which would stop a worker.
    broker_channel_error_retry=True,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={
        "global_keyprefix": broker.key(""),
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
    timezone=config().time_zone,
    worker_cancel_long_running_tasks_on_connection_loss=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
)
