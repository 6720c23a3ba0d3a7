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


@dataclass(frozen=True)
class ReaderLists:
    name: str
    entry: np.dtype[Any]

    def swap_in(self, batches: Iterable[Iterable[tuple[str, Records]]]) -> list[str]:
        """Returns whose lists they were. Until then, and on any failure, the old ones stand."""
        client, shards, reader_ids = redis.client(), range(redis.SHARDS), []
        for shard in shards:
            client.unlink(self._key(shard, "next"))
        for batch in batches:
            by_shard: dict[int, dict[str, bytes]] = defaultdict(dict)
            for reader_id, entries in batch:
                by_shard[redis.shard_of(reader_id)][reader_id] = entries.tobytes()
                reader_ids.append(reader_id)
            for shard, lists in by_shard.items():
                client.hset(self._key(shard, "next"), mapping=lists)
        swap = client.pipeline()
        for shard in shards:
            swap.unlink(self._key(shard))
            if client.exists(self._key(shard, "next")):
                swap.rename(self._key(shard, "next"), self._key(shard))
        swap.execute()
        return reader_ids

    def load(self, reader_ids: Sequence[str]) -> list[Records]:
        """Empty for a reader who has none."""
        pipeline = redis.client().pipeline(transaction=False)
        for reader_id in reader_ids:
            pipeline.hget(self._key(redis.shard_of(reader_id)), reader_id)
        return [np.frombuffer(packed or b"", self.entry) for packed in pipeline.execute()]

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
