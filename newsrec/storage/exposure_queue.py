"""The queue of exposures on their way to the log: a Redis stream for each shard."""

import orjson

from exposure.record import Exposure
from newsrec.storage import redis
from newsrec.storage.log import exposures

CAP = 50_000  # for each shard; only reached while the log can't be written
_AT_ONCE = 500


def key(shard: int) -> str:
    return redis.key(shard, "exposures")


def encode(exposure: Exposure) -> bytes:
    return orjson.dumps(tuple(exposure))


def add(exposure: Exposure) -> None:
    """Queues an exposure that uses no article up."""
    stream = key(redis.shard_of(exposure.reader_id))
    redis.call("XADD", stream, "MAXLEN", "~", CAP, "*", "page", encode(exposure))


def drain() -> None:
    """Moves all queued exposures to the log. Any number of processes may do so at once."""
    while True:
        with redis.client().pipeline(transaction=False) as pipeline:
            for shard in range(redis.SHARDS):
                pipeline.xrange(key(shard), count=_AT_ONCE)
            shards = pipeline.execute()
            if not any(shards):
                return
            waiting = [fields[b"page"] for entries in shards for _, fields in entries]
            exposures.append([Exposure(*orjson.loads(page)) for page in waiting])
            for shard, entries in enumerate(shards):
                if entries:
                    pipeline.xdel(key(shard), *(entry_id for entry_id, _ in entries))
            pipeline.execute()
        if max(map(len, shards)) < _AT_ONCE:
            return
