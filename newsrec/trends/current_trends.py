"""The latest trends in Redis, and those of them that a reader may see."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import orjson

from newsrec.engine import FILTERS
from newsrec.storage import redis
from newsrec.trends.counting import EVERYWHERE
from newsrec_core.arrays import numbers
from newsrec_core.context import Context
from ranking import filters
from ranking.rerank import one_of_each

LIFETIME_SECONDS = 3600  # so that trends end if their job does
_ALLOWED = tuple(each for each in FILTERS if each is not filters.known_to_reader)


class Trend(NamedTuple):
    kind: str  # topic or story
    name: str  # empty for a story
    readers: int
    expected: float
    articles: list[int]  # the most read first


def swap_in(by_region: Mapping[str, Sequence[Trend]]) -> None:
    with redis.client().pipeline(transaction=True) as pipeline:
        pipeline.delete(_key())
        if by_region:
            encoded = {region: orjson.dumps(each, tuple) for region, each in by_region.items()}
            pipeline.hset(_key(), mapping=encoded)
            pipeline.expire(_key(), LIFETIME_SECONDS)
        pipeline.execute()


def regions() -> list[str]:
    return sorted(filter(None, map(bytes.decode, redis.client().hkeys(_key()))))


def for_reader(context: Context) -> tuple[str | None, list[Trend]]:
    """Returns the reader's region and its trends if it has any, or else None and the site's."""
    region = (context.query.region or context.query.reader.profile.region or "").lower()
    own, everyones = redis.client().hmget(_key(), region, EVERYWHERE)
    if region and (trends := _showable(own, context)):
        return region, trends
    return None, _showable(everyones, context)


def _showable(encoded: bytes | None, context: Context) -> list[Trend]:
    """Returns the trends that the reader may see; one of those that lead with the same article."""
    trends: dict[tuple[str, int], Trend] = {}
    for trend in map(Trend._make, orjson.loads(encoded or b"[]")):
        articles = context.catalogue.known(numbers(trend.articles))
        kept = one_of_each(filters.keep(context, articles, _ALLOWED), context.catalogue)
        if len(kept):
            trends.setdefault((trend.kind, kept[0]), trend._replace(articles=kept.tolist()))
    return list(trends.values())


def _key() -> str:
    return redis.key("trends", "board")
