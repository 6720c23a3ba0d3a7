"""Records how much of the log each shard of readers' states is known to hold.

A replica holds its primary's writes up to some moment, so after a failover the mark beside the
states says from where they may lack something.
"""

from newsrec.base import clock
from newsrec.storage import redis
from newsrec.storage.signal_feed import LogMark

_MARK, _TIME = "folded", "folded-at"  # the names of each shard's two keys


def save(mark: LogMark) -> None:
    with redis.client().pipeline(transaction=False) as pipeline:
        for shard in range(redis.SHARDS):
            pipeline.set(redis.key(shard, _MARK), str(mark))
            pipeline.set(redis.key(shard, _TIME), clock.now())
        pipeline.execute()


def earliest() -> LogMark | None:
    """Returns the earliest mark, if any. An emptied shard has none, and no states to recover."""
    return min(map(LogMark.parse, _stored(_MARK)), default=None)


def earliest_time() -> int:
    """Returns when the oldest of the marks was saved."""
    return min(map(int, _stored(_TIME)), default=clock.now())


def _stored(name: str) -> list[bytes]:
    with redis.client().pipeline(transaction=False) as pipeline:
        for shard in range(redis.SHARDS):
            pipeline.get(redis.key(shard, name))
        return list(filter(None, pipeline.execute()))
