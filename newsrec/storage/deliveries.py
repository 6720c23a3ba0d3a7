"""Keeps one sender's deliveries in order, where an earlier one may still arrive after a later."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256

from redis import RedisError

from newsrec.storage import redis
from newsrec.storage.lease import Lease

# No delivery is overtaken for longer, and a sender whose clock was put back waits no longer.
_REMEMBERED_SECONDS = 3600


class OutOfTurn(Exception):
    """Another delivery is being taken, or a later one has been."""


@contextmanager
def in_turn(sender: str, number: int, *, wait: bool = False) -> Iterator[None]:
    """Runs the block alone among the sender's, unless one with a higher number has run.

    While Redis is down, every delivery is let through, since a withdrawal can't wait for it.
    """
    name = f"delivery:{sha256(sender.encode()).hexdigest()}"
    key = redis.key("deliveries", name)
    with ExitStack() as stack:
        with suppress(RedisError):
            if not stack.enter_context(Lease(name).taken(wait=wait)):
                raise OutOfTurn("An earlier delivery is still being written.")
            if number < int(redis.client().get(key) or 0):
                raise OutOfTurn("A later delivery has come already.")
            redis.client().set(key, number, ex=_REMEMBERED_SECONDS)
        yield
