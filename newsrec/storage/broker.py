"""The Redis that holds Celery's queues, as it is reached without Celery."""

from typing import TYPE_CHECKING

from newsrec.base.addresses import redis_url
from newsrec.base.config import config

if TYPE_CHECKING:
    from redis import Redis

WORKING = "working"  # the set of push workers that have started, and not stopped in good order
_TIMEOUT_SECONDS = 3


def client() -> "Redis":
    from redis import Redis  # here, since every command needs the keys' prefix

    url = config().broker_url or redis_url(config())
    return Redis.from_url(url, socket_timeout=_TIMEOUT_SECONDS)


def key(name: str) -> str:
    """Returns the key of a queue, or of something that is kept beside the queues."""
    return f"{config().redis_prefix}:celery:{name}"
