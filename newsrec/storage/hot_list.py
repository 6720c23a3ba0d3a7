"""The hot list: a sorted set in Redis, of article numbers by hot value."""

import secrets

import numpy as np

from newsrec.storage import redis
from newsrec_core.arrays import numbers
from newsrec_core.snapshot import RankedList


def swap_in(ranked: RankedList) -> None:
    with redis.client().pipeline(transaction=True) as pipeline:
        pipeline.delete(redis.key("hot", "values"))
        if values := dict(zip(ranked.articles.tolist(), ranked.values.tolist(), strict=True)):
            pipeline.zadd(redis.key("hot", "values"), values)
        pipeline.set(redis.key("hot", "version"), secrets.token_hex(8))
        pipeline.execute()


def version() -> bytes | None:
    """Returns a token that changes with each new list, or None if Redis has no list."""
    found: bytes | None = redis.client().get(redis.key("hot", "version"))
    return found


def load() -> RankedList:
    pairs = redis.client().zrange(redis.key("hot", "values"), 0, -1, withscores=True)
    articles = numbers(int(article) for article, _ in pairs)
    return RankedList.of(articles, np.array([value for _, value in pairs], float))
