"""The connection to Redis, and the names of its keys."""

import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha1
from itertools import islice
from typing import Any

from django.conf import settings
from redis.exceptions import NoScriptError, RedisError

from newsrec.base import greenlets
from newsrec.storage.redis_clients import Clients

Command = tuple[bytes | str | int, ...]

FORMAT = 6  # part of every key; all of Redis is rebuilt, so a new format needs no migration
SHARDS = 16

_clients = Clients()
_batch = greenlets.Batch[Command](lambda commands: _replies(commands))


def reconnect() -> None:
    """Starts afresh, with no connections and no breaker open."""
    global _clients
    _clients = Clients()


os.register_at_fork(after_in_child=reconnect)


def client() -> Any:
    """Returns redis-py's client. On a cluster, a command or a transaction must keep to one slot."""
    return _clients.general()


def call(*command: bytes | str | int) -> Any:
    """Runs a page's command, with a short time-out, and returns its reply.

    It must do no harm if it runs twice, or after it was given up on.
    """
    return _batch.ask(command) if greenlets.in_greenlet() else call_all([command])[0]


def call_all(commands: Sequence[Command]) -> list[Any]:
    """Runs commands as `call` does, in one round trip to each server. It blocks the event loop."""
    replies = _replies(commands)
    for reply in replies:
        if isinstance(reply, Exception):
            raise reply
    return replies


def _replies(commands: Sequence[Command]) -> list[Any]:
    """Returns each command's reply or error.

    A pipeline fails whole, though only one server of a cluster is down, or an idle connection was
    lost. Each command is then sent again by itself, which an open breaker refuses at once.
    """
    for_pages = _clients.for_pages()
    with suppress(RedisError):
        return _clients.pipelined(commands)
    replies = []
    for command in commands:
        try:
            replies.append(for_pages.execute_command(*command))
        except RedisError as error:
            replies.append(error)
    return replies


def run(source: str, keys: Sequence[str], values: Sequence[Any], *, for_page: bool = False) -> Any:
    """Runs a Lua script, and returns its reply. A page's script goes through `call`."""
    send = call if for_page else client().execute_command
    try:
        return send("EVALSHA", _digest(source), len(keys), *keys, *values)
    except NoScriptError:  # SCRIPT LOAD would need every server of a cluster to be up
        return send("EVAL", source, len(keys), *keys, *values)


@cache
def _digest(source: str) -> str:
    return sha1(source.encode(), usedforsecurity=False).hexdigest()


def key(slot: str | int, name: str) -> str:
    """Returns a key's full name. Keys of one slot share a hash tag, so one script may use them."""
    return f"{settings.REDIS_PREFIX}:{FORMAT}:{{{slot}}}:{name}"


def forget_all() -> None:
    """Deletes this site's keys, and none of any other site on the server."""
    _forget(f"[1-{FORMAT}]")


def forget_earlier_formats() -> None:
    """Deletes earlier formats' keys, which no erasure reaches and some of which never expire."""
    _forget(f"[1-{FORMAT - 1}]")


def _forget(formats: str) -> None:
    found = client().scan_iter(f"{settings.REDIS_PREFIX}:{formats}:{{*", count=1000)
    while keys := list(islice(found, 1000)):
        client().unlink(*keys)


def shard_of(reader_id: str) -> int:
    return zlib.crc32(reader_id.encode()) % SHARDS
