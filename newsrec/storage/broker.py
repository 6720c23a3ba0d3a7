"""The Redis that holds Celery's queues, as it is reached without Celery."""

from redis import Redis

from newsrec.base.addresses import redis_url
from newsrec.base.config import config

WORKING = "working"  # the set of push workers that have started, and not stopped in good order
_TIMEOUT_SECONDS = 3


def client() -> Redis:
    url = config().broker_url or redis_url(config())
    return Redis.from_url(url, socket_timeout=_TIMEOUT_SECONDS)


def key(name: str) -> str:
    """Returns the key of a queue, or of something that is kept beside the queues."""
    return f"{config().redis_prefix}:celery:{name}"
