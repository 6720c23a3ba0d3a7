"""Remembers in Redis which variant each reader got, so that every process gives them the same."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from math import log

from newsrec.storage import redis
from newsrec_core.time import DAY

KEPT_FOR = 4 * DAY  # since the last reader was added, which is longer than any test runs

_KEEP = f"""
local kept = {{}}
for index, key in ipairs(KEYS) do
    if redis.call('HSETNX', key, ARGV[1], ARGV[index + 1]) == 1 then
        redis.call('PEXPIRE', key, {KEPT_FOR})
    end
    kept[index] = redis.call('HGET', key, ARGV[1])
end
return kept
"""


def drawn(reader_id: str, test: int, shares: Sequence[float]) -> int:
    """Returns a variant by these shares.

    It is rendezvous hashing, so that few readers get another if shares move while Redis is down.
    """
    digest = blake2b(f"{test}:{reader_id}".encode(), digest_size=4 * len(shares)).digest()
    lots = ((int.from_bytes(digest[at : at + 4]) + 0.5) / 2**32 for at in range(0, len(digest), 4))
    claims = [share / -log(lot) for share, lot in zip(shares, lots, strict=True)]
    return claims.index(max(claims))


def keep(reader_id: str, variants: Mapping[int, int]) -> dict[int, int]:
    """Stores these variants by test, unless the reader has one, and returns those that stand."""
    keys = [_key(test, redis.shard_of(reader_id)) for test in variants]
    kept = redis.run(_KEEP, keys, [reader_id, *variants.values()], for_page=True)
    return dict(zip(variants, map(int, kept), strict=True))


def of_reader(reader_id: str, tests: Sequence[int]) -> dict[int, int]:
    commands = [("HGET", _key(test, redis.shard_of(reader_id)), reader_id) for test in tests]
    found = zip(tests, redis.call_all(commands), strict=True)
    return {test: int(variant) for test, variant in found if variant is not None}


def forget_reader(reader_id: str, tests: Iterable[int]) -> None:
    redis.call_all([("HDEL", _key(test, redis.shard_of(reader_id)), reader_id) for test in tests])


def forget_test(test: int) -> None:
    redis.call_all([("UNLINK", _key(test, shard)) for shard in range(redis.SHARDS)])


def _key(test: int, shard: int) -> str:
    return redis.key(shard, f"headlines:{test}")
