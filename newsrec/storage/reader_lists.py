"""A list for each reader in Redis, as the SQL rule or ALS last made them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from newsrec.storage import redis
from newsrec_core.arrays import Records

PARTS = ("base", "category_relevance", "publisher_relevance", "keyword_bonus")
_SCORED = [("article", "<i4"), ("score", "<f4")]
_CLAIM_SECONDS = 3600  # after which lost lists are asked for again

# One shard at a time, since a cluster's transactions keep to one slot.
_SWAP = """
redis.call('UNLINK', KEYS[2])
if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('RENAME', KEYS[1], KEYS[2]) end
redis.call('SET', KEYS[3], 1)
"""


@dataclass(frozen=True)
class ReaderLists:
    name: str
    entry: np.dtype[Any]

    def begin_next(self) -> None:
        """Empties the lists that are to replace these, which stand until `swap_in_next`."""
        for shard in range(redis.SHARDS):
            redis.client().unlink(self._key(shard, "next"))

    def add_to_next(self, lists: Iterable[tuple[str, Records]]) -> list[str]:
        """Adds lists to those that are to replace these, and returns their readers."""
        by_shard: dict[int, dict[str, bytes]] = defaultdict(dict)
        for reader_id, entries in lists:
            by_shard[redis.shard_of(reader_id)][reader_id] = entries.tobytes()
        for shard, packed in by_shard.items():
            redis.client().hset(self._key(shard, "next"), mapping=packed)
        return [reader_id for packed in by_shard.values() for reader_id in packed]

    def swap_in_next(self) -> None:
        for shard in range(redis.SHARDS):
            redis.run(_SWAP, [self._key(shard, stage) for stage in ("next", "live", "made")], [])

    def swap_in(self, batches: Iterable[Iterable[tuple[str, Records]]]) -> list[str]:
        """Replaces all lists, and returns their readers. The old stand until all are written."""
        self.begin_next()
        reader_ids = [reader_id for batch in batches for reader_id in self.add_to_next(batch)]
        self.swap_in_next()
        return reader_ids

    def load(self, reader_ids: Sequence[str]) -> list[Records]:
        """Returns each reader's list, which is empty for one who has none."""
        fields = [(self._key(redis.shard_of(reader_id)), reader_id) for reader_id in reader_ids]
        if len(fields) == 1:  # as for a page
            found = [redis.call("HGET", *fields[0])]
        else:
            pipeline = redis.client().pipeline(transaction=False)
            for field in fields:
                pipeline.hget(*field)
            found = pipeline.execute()
        return [np.frombuffer(packed or b"", self.entry) for packed in found]

    def claim_if_lost(self) -> bool:
        """Returns True, to one caller an hour, if Redis has lost a shard's lists."""
        pipeline = redis.client().pipeline(transaction=False)
        for shard in range(redis.SHARDS):
            pipeline.set(self._key(shard, "made"), 0, nx=True, ex=_CLAIM_SECONDS)
        return any(pipeline.execute())

    def count(self) -> int:
        return sum(redis.client().hlen(self._key(shard)) for shard in range(redis.SHARDS))

    def forget(self, reader_ids: Iterable[str]) -> None:
        for reader_id in reader_ids:
            for stage in ("next", "live"):
                redis.client().hdel(self._key(redis.shard_of(reader_id), stage), reader_id)

    def _key(self, shard: int, stage: str = "live") -> str:
        return redis.key(shard, f"lists:{self.name}:{stage}")


SQL_RULE = ReaderLists("sql_rule", np.dtype([*_SCORED, *((part, "<f4") for part in PARTS)]))
ALS = ReaderLists("als", np.dtype(_SCORED))
BY_NAME = {lists.name: lists for lists in (SQL_RULE, ALS)}


def forget_reader(reader_id: str) -> None:
    for lists in BY_NAME.values():
        lists.forget([reader_id])
