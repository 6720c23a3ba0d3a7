"""Remembers in Redis which variant each reader got, so that every process gives them the same."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from math import log

from newsrec.base.parts import in_parts
from newsrec.storage import redis
from newsrec_core.time import DAY

KEPT_FOR = 4 * DAY  # since the last reader was added, which is longer than any test runs

_WHOLE = ""  # no reader has this id. A shard that lacks it may have lost readers.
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


def is_whole(test: int) -> bool:
    """Returns whether Redis has lost none of the test's readers since the last `restore`."""
    return all(redis.call_all([("HEXISTS", key, _WHOLE) for key in _keys(test)]))


def restore(test: int, variants: Mapping[str, int]) -> None:
    """Gives readers these variants, in place of any that they have drawn since."""
    for part in in_parts(variants):
        redis.call_all([("HSET", _key(test, redis.shard_of(id)), id, variants[id]) for id in part])
    for key in _keys(test):
        redis.call_all([("HSET", key, _WHOLE, 0), ("PEXPIRE", key, KEPT_FOR)])


def forget_reader(reader_id: str, tests: Iterable[int]) -> None:
    redis.call_all([("HDEL", _key(test, redis.shard_of(reader_id)), reader_id) for test in tests])


def forget_test(test: int) -> None:
    redis.call_all([("UNLINK", key) for key in _keys(test)])


def _keys(test: int) -> list[str]:
    return [_key(test, shard) for shard in range(redis.SHARDS)]


def _key(test: int, shard: int) -> str:
    return redis.key(shard, f"headlines:{test}")
