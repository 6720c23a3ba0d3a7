"""Caches in Redis what a reader's pages need from SQL. Whoever changes that calls `forget`.

A value is stored only if the token that was set before SQL was read is still there, so a read
that overlaps a change can't bring the earlier value back. A `forget` is lost if Redis is down,
so a process trusts only values that were read since it started, and since Redis last failed it.
"""

import os
import struct
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from random import randbytes

from django.db import transaction
from redis import RedisError

from newsrec.base.parts import in_parts
from newsrec.storage import redis
from newsrec_core.time import DAY

KEPT = DAY
_READ_AT = struct.Struct("<d")  # seconds; it starts each value

_BEGIN = f"""
if redis.call('HSETNX', KEYS[1], '', ARGV[1]) == 1 then redis.call('PEXPIRE', KEYS[1], {KEPT}) end
return redis.call('HGET', KEYS[1], '')
"""
_STORE = """
if redis.call('HGET', KEYS[1], '') == ARGV[1] then redis.call('HSET', KEYS[1], ARGV[2], ARGV[3]) end
"""

_trusted_since = time.time()


def _distrust_all() -> None:
    global _trusted_since
    _trusted_since = time.time()


os.register_at_fork(after_in_child=_distrust_all)


class ReaderCache:
    def __init__(self, reader_id: str) -> None:
        self._key = _key(reader_id)

    def get(
        self, name: str, read: Callable[[], bytes], is_current: Callable[[bytes], bool] = bool
    ) -> bytes:
        """Returns the value of that name, which `read` gives if it is missing or Redis is down."""
        token = None
        with _unless_redis_is_down():
            kept = redis.call("HGET", self._key, name)
            if kept and _READ_AT.unpack_from(kept)[0] >= _trusted_since:
                value: bytes = kept[_READ_AT.size :]
                if is_current(value):
                    return value
            token = redis.run(_BEGIN, [self._key], [randbytes(8)], for_page=True)
        read_at, value = _READ_AT.pack(time.time()), read()
        if token:
            with _unless_redis_is_down():
                redis.run(_STORE, [self._key], [token, name, read_at + value], for_page=True)
        return value

    def clear(self) -> None:
        with _unless_redis_is_down():
            redis.call("DEL", self._key)


def forget(reader_ids: Iterable[str]) -> None:
    """Has these readers' values read anew, once any transaction that is open has committed."""
    keys = [_key(reader_id) for reader_id in reader_ids]

    def delete() -> None:
        with _unless_redis_is_down():
            for part in in_parts(keys):
                redis.client().unlink(*part)

    transaction.on_commit(delete)


def erase(reader_id: str) -> None:
    """Deletes a reader's values. Unlike `forget`, it fails if Redis is down."""
    redis.client().unlink(_key(reader_id))


@contextmanager
def _unless_redis_is_down() -> Iterator[None]:
    try:
        yield
    except RedisError:
        _distrust_all()


def _key(reader_id: str) -> str:
    return redis.key(redis.shard_of(reader_id), f"cached:{reader_id}")
