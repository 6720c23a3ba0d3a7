"""The connection to Redis, and how keys are named."""

import zlib
from functools import cache
from typing import Any

from django.conf import settings
from redis import Redis
from redis.backoff import NoBackoff
from redis.commands.core import Script
from redis.exceptions import NoScriptError
from redis.retry import Retry

FORMAT = 1  # part of every key; all of Redis is rebuilt, so a new format needs no migration
SHARDS = 16


@cache
def client() -> Any:
    """It never retries: a script that timed out may have run, and a page has no time to wait."""
    return Redis.from_url(
        settings.REDIS_URL,
        protocol=2,
        socket_timeout=10,
        socket_connect_timeout=1,
        retry=Retry(NoBackoff(), 0),
    )


@cache
def script(source: str) -> Script:
    return Script(client(), source)


def call(*command: bytes | str | int) -> Any:
    """For a page's two commands. The client's own way round takes as long as Redis does."""
    pool = client().connection_pool
    connection = pool.get_connection()
    try:
        connection.send_command(*command, check_health=False)
        return connection.read_response()
    finally:
        pool.release(connection)


def run(source: str, keys: list[str], values: list[Any]) -> Any:
    """A script, by `call`."""
    try:
        return call("EVALSHA", script(source).sha, len(keys), *keys, *values)
    except NoScriptError:
        return script(source)(keys, values)


def key(slot: str | int, name: str) -> str:
    """Keys of one slot share a hash tag, so that one script may use them all."""
    return f"{settings.REDIS_PREFIX}:{FORMAT}:{{{slot}}}:{name}"


def forget_all() -> None:
    """Of this site's keys. Others may share the server."""
    for found in client().scan_iter(f"{settings.REDIS_PREFIX}:{FORMAT}:{{*", count=1000):
        client().unlink(found)


def shard_of(reader_id: str) -> int:
    return zlib.crc32(reader_id.encode()) % SHARDS
