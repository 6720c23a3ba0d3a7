"""The mail server's latest failure, kept until it next takes a mail, for the desk and `doctor`."""

from contextlib import suppress

from redis import RedisError

from newsrec.mail.errors import ServerError
from newsrec.storage import redis
from newsrec_core.time import DAY

KEPT_FOR = 2 * DAY  # so that it lasts from one day's highlights to the next


def failure() -> str | None:
    """Returns why the latest mail wasn't taken, if the server was the cause."""
    found = redis.client().get(_key())
    return found.decode() if found else None


def note_failure(error: ServerError) -> None:
    with suppress(RedisError):
        redis.client().set(_key(), str(error), px=KEPT_FOR)


def note_success() -> None:
    with suppress(RedisError):  # the mail has gone, and its sender must learn that
        redis.client().delete(_key())


def _key() -> str:
    return redis.key("mail", "failure")
