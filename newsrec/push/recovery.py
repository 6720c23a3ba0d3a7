"""Fans recent cues out again when Celery's queues may have lost them.

That does no harm where they haven't, since a reader hears of a subject once.
"""

from redis import Redis

from newsrec import clock
from newsrec.config import config, policy
from newsrec.models import Cause, Cue
from newsrec.runtime.addresses import redis_url
from newsrec.storage import sql
from newsrec_core.time import HOUR

_TIMEOUT_SECONDS = 3


def recover() -> None:
    """Compares a key beside the queues, which goes if they do, with the number of partitions."""
    key, partitions = f"{config().redis_prefix}:celery:partitions", b"%d" % config().push_partitions
    url = config().broker_url or redis_url(config())
    with Redis.from_url(url, socket_timeout=_TIMEOUT_SECONDS) as broker:
        if broker.get(key) != partitions:
            since = clock.now() - round(policy().push_window_hours * HOUR)
            with sql.transacting():
                Cue.objects.filter(kind__in=Cause.values, time__gte=since).update(waiting=True)
            broker.set(key, partitions)
