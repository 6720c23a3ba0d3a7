"""When a reader was last erased or merged into another, cached in Redis under a hash of their id.

The log has the truth. An erasure overwrites the cached time, and a look-up only fills a gap, so
one that overlaps an erasure can't bring the earlier time back.
"""

from contextlib import suppress

from redis import RedisError

from newsrec.base import clock
from newsrec.base.signing import keyed_hash
from newsrec.storage import deadlines, redis
from newsrec.storage.log import erasures
from newsrec_core.time import MINUTE

KEPT = 5 * MINUTE  # so an erasure that a failover of Redis lost is missed for no longer


def gone_at(reader_id: str) -> int:
    """Returns the time, or 0 if there is none. Raises StoreDown if neither store can say."""
    key = _key(reader_id)
    with suppress(RedisError):
        if (cached := redis.call("GET", key)) is not None:
            return int(cached)
    time = deadlines.sql(erasures.gone_at, reader_id)
    with suppress(RedisError):
        redis.call("SET", key, time, "NX", "PX", KEPT)
    return time


def note(reader_id: str) -> None:
    redis.client().set(_key(reader_id), clock.now(), px=KEPT)


def hashed(reader_id: str) -> str:
    """Returns what stands for a reader in the name of a Redis key that no erasure deletes."""
    return keyed_hash("newsrec.readers", reader_id)[:16].hex()


def _key(reader_id: str) -> str:
    return redis.key(redis.shard_of(reader_id), f"gone:{hashed(reader_id)}")
