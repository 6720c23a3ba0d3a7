"""Holds a public key, and each of its visitors, to so many requests a minute."""

import math
from ipaddress import IPv6Address, IPv6Network, ip_address

from django.utils.crypto import salted_hmac

from newsrec import clock
from newsrec.api.problems import RateLimited
from newsrec.models import ApiKey
from newsrec.storage import request_counts
from newsrec_core.time import MINUTE, SECOND

_HOUSEHOLD_BITS = 56  # a home's IPv6 devices choose the rest of their addresses freely


def count(key: ApiKey, address: str) -> None:
    """Raises RateLimited if this request is one too many."""
    minute, elapsed = divmod(clock.now(), MINUTE)
    bucket = _bucket(address, minute)
    in_all, in_bucket = key.rate_limit or 0, key.visitor_rate_limit or 0
    if not request_counts.admit(key.pk, minute, bucket, in_all=in_all, in_bucket=in_bucket):
        raise RateLimited(
            f"This key takes {in_all:,} requests a minute, and {in_bucket:,} from one address.",
            retry_seconds=math.ceil((MINUTE - elapsed) / SECOND),
        )


def _bucket(address: str, minute: int) -> str:
    """One of 65,536, dealt anew each minute, so that a count says nothing of who was there."""
    dealt = salted_hmac(__name__, f"{minute} {_household(address)}", algorithm="sha256")
    return dealt.hexdigest()[:4]


def _household(address: str) -> str:
    try:
        parsed = ip_address(address)
    except ValueError:
        return address.rsplit(":", 1)[0]  # some proxies add the client's port
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or IPv6Network((parsed, _HOUSEHOLD_BITS), strict=False))
    return str(parsed)
