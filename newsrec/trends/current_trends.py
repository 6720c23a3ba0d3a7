"""The latest trends in Redis, and those of them that a reader may see."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import orjson

from hotlist.trends import surprise
from newsrec.engine import FILTERS
from newsrec.storage import redis
from newsrec.trends.counting import EVERYWHERE
from newsrec_core.arrays import numbers
from newsrec_core.context import Context
from ranking import filters
from ranking.rerank import one_of_each

LIFETIME_SECONDS = 3600  # so that trends end if their job does
WHOLE_SITE = ""
NO_EDITION = " "  # for the articles that are in all; no edition's name has a space at its ends
_ALLOWED = (*(each for each in FILTERS if each is not filters.known_to_reader), filters.foreign)


class Trend(NamedTuple):
    kind: str  # topic or story
    name: str  # empty for a story
    readers: int
    expected: float
    articles: list[int]  # the most read first


class Board(NamedTuple):
    """Whose trends a list holds."""

    edition: str  # casefolded, or WHOLE_SITE or NO_EDITION
    region: str

    @property
    def field(self) -> str:
        return self.region if self.edition == WHOLE_SITE else f"{self.edition}\0{self.region}"


def swap_in(boards: Mapping[Board, Sequence[Trend]]) -> None:
    with redis.client().pipeline(transaction=True) as pipeline:
        pipeline.delete(_key())
        if boards:
            encoded = {board.field: orjson.dumps(each, tuple) for board, each in boards.items()}
            pipeline.hset(_key(), mapping=encoded)
            pipeline.expire(_key(), LIFETIME_SECONDS)
        pipeline.execute()


def regions() -> list[str]:
    """Returns the regions that have trends on the whole site."""
    fields = map(bytes.decode, redis.client().hkeys(_key()))
    return sorted(field for field in fields if field and "\0" not in field)


def for_reader(context: Context) -> tuple[str | None, list[Trend]]:
    """Returns the reader's region and its trends if it has any, or else None and everywhere's.

    They are the trends of the query's editions, if it names any.
    """
    region = (context.query.region or context.query.reader.profile.region or "").lower()
    editions = _counted(context.query.editions)
    if region and (trends := _showable(_load(editions, region), context)):
        return region, trends
    return None, _showable(_load(editions, EVERYWHERE), context)


def _counted(editions: Collection[str]) -> set[str]:
    """Returns the editions to look up. One whose own articles nobody has read has no board."""
    if not editions:
        return {WHOLE_SITE}
    boards = [Board(edition, EVERYWHERE) for edition in (*editions, NO_EDITION)]
    stored = redis.client().hmget(_key(), [board.field for board in boards])
    rest = NO_EDITION if stored[-1] else WHOLE_SITE
    return {edition if found else rest for edition, found in zip(editions, stored, strict=False)}


def _load(editions: Collection[str], region: str) -> list[Trend]:
    """Returns these editions' trends in a region, the most unusual first."""
    boards = redis.client().hmget(_key(), [Board(e, region).field for e in sorted(editions)])
    trends = [Trend(*each) for board in boards for each in orjson.loads(board or b"[]")]
    readers, expected = np.array([(t.readers, t.expected) for t in trends]).reshape(-1, 2).T
    return [trends[n] for n in np.argsort(-surprise(readers, expected, 0), kind="stable")]


def _showable(found: Sequence[Trend], context: Context) -> list[Trend]:
    """Returns the trends that the reader may see; one of those that lead with the same article."""
    trends: dict[tuple[str, int], Trend] = {}
    for trend in found:
        articles = context.catalogue.known(numbers(trend.articles))
        kept = one_of_each(filters.keep(context, articles, _ALLOWED), context.catalogue)
        if len(kept):
            trends.setdefault((trend.kind, kept[0]), trend._replace(articles=kept.tolist()))
    return list(trends.values())


def _key() -> str:
    return redis.key("trends", "board")
