"""The refresh barrier: lets a command wait until every web process has seen what it wrote."""

import time

from newsrec.storage import redis
from newsrec.storage.activity import activity
from newsrec.storage.lease import Lease

TIMEOUT_SECONDS = 120


def latest() -> int:
    """Returns the number of the last request for a refresh."""
    return int(redis.client().get(redis.key("roll", "call")) or 0)


def acknowledge(name: str, request: int) -> None:
    """Reports a whole refresh begun after that request. `name` is the process's own, held lease."""
    redis.client().hset(redis.key("roll", "answers"), name, request)


def web_processes() -> int:
    """Counts the web processes that are serving, on all machines."""
    names = redis.client().hkeys(redis.key("roll", "answers"))
    return sum(Lease(name.decode()).is_held() for name in names)


def wait_for_refresh() -> None:
    request = redis.client().incr(redis.key("roll", "call"))
    activity.announce()
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while _awaited(request) and time.monotonic() < deadline:
        time.sleep(0.05)


def _awaited(request: int) -> bool:
    answers = redis.client().hgetall(redis.key("roll", "answers"))
    late = [name for name, answered in answers.items() if int(answered) < request]
    gone = [name for name in late if not Lease(name.decode()).is_held()]
    if gone:
        redis.client().hdel(redis.key("roll", "answers"), *gone)
    return len(late) > len(gone)
