"""Holds a key, a public one's visitors and a token's reader to so many requests a minute."""

import math

from newsrec.base import clock
from newsrec.base.networks import network_of
from newsrec.base.signing import keyed_hash
from newsrec.models import ApiKey
from newsrec.storage import gone_readers, rate_limits, redis
from newsrec.web.api.problems import RateLimited
from newsrec_core.time import MINUTE, SECOND

READER_RATE_LIMIT = 300  # for all of one reader's tokens
_HOUSEHOLD_BITS = 56  # a home's IPv6 devices choose the rest of their addresses freely


def count(key: ApiKey, address: str, cost: int = 1) -> None:
    """Raises RateLimited if this request is one too many, and RedisError if that is unknown."""
    _count(key, "requests", address, key.visitor_rate_limit, cost)


def count_shared(key: ApiKey, address: str, cost: int = 1) -> None:
    """Counts a request whose answer caches may share, apart from the key's other requests.

    One address may be a CDN's, asking for every visitor, so it may have half of the key's limit.
    """
    _count(key, "requests:shared", address, max((key.rate_limit or 0) // 2, 1), cost)


def count_reader(reader_id: str, cost: int = 1) -> None:
    """Counts a token's request. Its key's limit is spared, or one reader could use that up."""
    minute, elapsed = divmod(clock.now(), MINUTE)
    limits = {f"requests:{minute}:{gone_readers.hashed(reader_id)}": READER_RATE_LIMIT}
    if rate_limits.count(str(redis.shard_of(reader_id)), limits, MINUTE, cost=cost, for_page=True):
        raise _refusal(f"A reader may make {READER_RATE_LIMIT} requests a minute.", elapsed)


def _count(key: ApiKey, name: str, address: str, for_one: int | None, cost: int) -> None:
    if not (in_all := key.rate_limit):
        return
    minute, elapsed = divmod(clock.now(), MINUTE)
    limits = {f"{name}:{minute}:all": in_all}
    if for_one:
        limits[f"{name}:{minute}:{_bucket(address, minute)}"] = for_one
    if rate_limits.count(f"key-{key.pk}", limits, MINUTE, cost=cost, for_page=True):
        each = f", and {for_one:,} from one address" if for_one else ""
        raise _refusal(f"This key takes {in_all:,} requests a minute{each}.", elapsed)


def _refusal(detail: str, elapsed: int) -> RateLimited:
    return RateLimited(detail, retry_seconds=math.ceil((MINUTE - elapsed) / SECOND))


def _bucket(address: str, minute: int) -> str:
    """Hashes an address to one of 65,536 buckets, anew each minute, so a count names nobody."""
    household = network_of(address, ipv4_bits=32, ipv6_bits=_HOUSEHOLD_BITS)
    return keyed_hash("newsrec.api.rate_limit", f"{minute} {household}")[:2].hex()
