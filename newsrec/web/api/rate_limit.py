"""Holds a key, and each visitor of a public one, to so many requests a minute."""

import math

from django.utils.crypto import salted_hmac

from newsrec.base import clock
from newsrec.base.networks import network_of
from newsrec.models import ApiKey
from newsrec.storage import request_counts
from newsrec.web.api.problems import RateLimited
from newsrec_core.time import MINUTE, SECOND

_HOUSEHOLD_BITS = 56  # a home's IPv6 devices choose the rest of their addresses freely


def count(key: ApiKey, address: str) -> None:
    """Raises RateLimited if this request is one too many, and RedisError if that is unknown."""
    if not (in_all := key.rate_limit):
        return
    minute, elapsed = divmod(clock.now(), MINUTE)
    for_one = key.visitor_rate_limit
    bucket = _bucket(address, minute) if for_one else "anyone"
    if not request_counts.admit(key.pk, minute, bucket, in_all=in_all, in_bucket=for_one or in_all):
        each = f", and {for_one:,} from one address" if for_one else ""
        raise RateLimited(
            f"This key takes {in_all:,} requests a minute{each}.",
            retry_seconds=math.ceil((MINUTE - elapsed) / SECOND),
        )


def _bucket(address: str, minute: int) -> str:
    """Hashes an address to one of 65,536 buckets, anew each minute, so a count names nobody."""
    household = network_of(address, ipv4_bits=32, ipv6_bits=_HOUSEHOLD_BITS)
    hashed = salted_hmac(__name__, f"{minute} {household}", algorithm="sha256")
    return hashed.hexdigest()[:4]
