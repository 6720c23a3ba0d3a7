"""Counts how many readers from each network did each thing to an article, and stores no address."""

import secrets
from collections.abc import Sequence
from hashlib import blake2b

from django.utils.crypto import salted_hmac

from newsrec.storage import redis
from newsrec_core.event import EventType
from newsrec_core.time import DAY

COUNTED_FOR = 7 * DAY  # from an article's first such event; longer than an article is hot
IMPRESSIONS_COUNTED_FOR = DAY  # they are most events, and so most of the memory
_SALT = "newsrec.storage.network_counts"  # stored counts depend on it


def add(network: str, acts: Sequence[tuple[str, int]]) -> tuple[int, list[int]]:
    """Counts one more reader for each article and event family.

    Returns the network's bucket, and each count. There are 65,536 buckets, assigned by a salt that
    is deleted after a day, so the bucket of a stored event leads back to no network.
    """
    salt_key = redis.key("networks", "salt")
    with redis.client().pipeline(transaction=False) as pipeline:
        pipeline.set(salt_key, secrets.token_bytes(16), nx=True, px=DAY).get(salt_key)
        for article_id, family in acts:
            key = redis.key(redis.shard_of(article_id), f"networks:{family}:{article_id}")
            lifetime = IMPRESSIONS_COUNTED_FOR if family == EventType.IMPRESSION else COUNTED_FOR
            pipeline.hincrby(key, digest(network, article_id), 1).pexpire(key, lifetime, nx=True)
        _, salt, *replies = pipeline.execute()
    bucket = blake2b(network.encode(), key=salt or b"", digest_size=2).digest()
    return int.from_bytes(bucket), replies[::2]


def digest(network: str, article_id: str) -> bytes:
    """Returns a network's key in one article's counts. It differs by article, and many share it."""
    return salted_hmac(_SALT, f"{network} {article_id}", algorithm="sha256").digest()[:3]
