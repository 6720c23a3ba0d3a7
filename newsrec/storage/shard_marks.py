"""How far the log had been folded when each shard of readers' states was last known to be current.

A replica holds its primary's writes up to some moment, so after a failover the mark beside the
states says from where they may lack something.
"""

from newsrec import clock
from newsrec.storage import redis
from newsrec.storage.signal_feed import Mark


def save(mark: Mark) -> None:
    with redis.client().pipeline(transaction=False) as pipeline:
        for shard in range(redis.SHARDS):
            pipeline.set(_key(shard), str(mark))
            pipeline.set(_time_key(shard), clock.now())
        pipeline.execute()


def earliest() -> Mark | None:
    """A shard that was emptied has no mark, and no states to mend."""
    with redis.client().pipeline(transaction=False) as pipeline:
        for shard in range(redis.SHARDS):
            pipeline.get(_key(shard))
        return min(map(Mark.parse, filter(None, pipeline.execute())), default=None)


def earliest_time() -> int:
    """When the oldest of the marks was saved."""
    with redis.client().pipeline(transaction=False) as pipeline:
        for shard in range(redis.SHARDS):
            pipeline.get(_time_key(shard))
        return min(map(int, filter(None, pipeline.execute())), default=clock.now())


def _time_key(shard: int) -> str:
    return redis.key(shard, "folded-at")


def _key(shard: int) -> str:
    return redis.key(shard, "folded")
