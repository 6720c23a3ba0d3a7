"""Fans recent triggers out again when Celery's queues may have lost them.

That does no harm where they haven't, since a reader hears of a subject once.
"""

from redis import Redis

from newsrec.base import clock
from newsrec.base.addresses import redis_url
from newsrec.base.config import config, policy
from newsrec.models import Cause, Trigger
from newsrec.storage import sql
from newsrec_core.time import HOUR

_TIMEOUT_SECONDS = 3


def recover() -> None:
    """Fans out again if a key kept beside the queues is gone, or the partitions have changed."""
    partitions = b"%d" % config().push_partitions
    with _broker() as broker:
        if broker.get(_key()) != partitions:
            since = clock.now() - round(policy().push_window_hours * HOUR)
            with sql.transacting():
                Trigger.objects.filter(kind__in=Cause.values, time__gte=since).update(waiting=True)
            broker.set(_key(), partitions)


def note_worker_start(name: str) -> None:
    """Has `recover` fan out again if the last worker of this name didn't stop in good order.

    It may have died after taking a task from its queue, and before telling Redis that it had.
    """
    with _broker() as broker:
        if not broker.sadd(_key("working"), name):
            broker.delete(_key())


def note_worker_stop(name: str) -> None:
    with _broker() as broker:
        broker.srem(_key("working"), name)


def _broker() -> Redis:
    url = config().broker_url or redis_url(config())
    return Redis.from_url(url, socket_timeout=_TIMEOUT_SECONDS)


def _key(name: str = "partitions") -> str:
    return f"{config().redis_prefix}:celery:{name}"
