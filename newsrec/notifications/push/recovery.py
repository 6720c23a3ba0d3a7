"""Fans recent triggers out again when Celery's queues may have lost them.

That does no harm where they haven't, since a reader hears of a subject once.
"""

from newsrec.base import clock
from newsrec.base.config import config, policy
from newsrec.models import Cause, Trigger
from newsrec.storage import broker, sql
from newsrec_core.time import HOUR

_PARTITIONS = "partitions"


def recover() -> None:
    """Fans out again if a key kept beside the queues is gone, or the partitions have changed."""
    partitions = b"%d" % config().push_partitions
    with broker.client() as client:
        if client.get(broker.key(_PARTITIONS)) != partitions:
            since = clock.now() - round(policy().push_window_hours * HOUR)
            with sql.transacting():
                Trigger.objects.filter(kind__in=Cause.values, time__gte=since).update(waiting=True)
            client.set(broker.key(_PARTITIONS), partitions)


def note_worker_start(name: str) -> None:
    """Has `recover` fan out again if the last worker of this name didn't stop in good order.

    It may have died after taking a task from its queue, and before telling Redis that it had.
    """
    with broker.client() as client:
        if not client.sadd(broker.key(broker.WORKING), name):
            client.delete(broker.key(_PARTITIONS))


def note_worker_stop(name: str) -> None:
    with broker.client() as client:
        client.srem(broker.key(broker.WORKING), name)
