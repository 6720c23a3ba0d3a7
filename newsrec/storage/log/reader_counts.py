"""Counts, exactly and from the whole log, the readers who read, like and collect each article."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import (
    BindParameter,
    CompoundSelect,
    Select,
    bindparam,
    case,
    exists,
    func,
    literal,
    select,
)

from newsrec.base.parts import in_parts
from newsrec.storage.log.database import reading
from newsrec.storage.log.tables import DISCOUNTED, event_time, events, visitor_reads
from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.event import EventType

_LIKES = (EventType.LIKE.value, EventType.UNLIKE.value)
_COLLECTIONS = (EventType.COLLECT.value, EventType.UNCOLLECT.value)
_ARTICLE, _TYPE, _READER, _WEIGHT = events.c["article", "type", "reader_id", "weight"]
_ASKED: BindParameter[int] = bindparam("asked", expanding=True)
_IS_READ = events.c.type == EventType.READ.value


class ReaderCounts(NamedTuple):
    """The number of readers who did each thing, as arrays indexed by [article, event type]."""

    plain: Integers
    weighted: Floats  # with each reader at their weight for the crowd


def readers_by_type(articles: Numbers) -> ReaderCounts:
    """Counts these articles' readers by event type. A like or collection counts until undone."""
    row_of = {article: row for row, article in enumerate(articles.tolist())}
    plain = np.zeros((len(articles), len(EventType)), np.int64)
    discounts = np.zeros(plain.shape)
    with reading() as connection:
        for part in in_parts(row_of):
            for article, kind, count, discount in connection.execute(_counts(), {"asked": part}):
                plain[row_of[article], kind] += count
                discounts[row_of[article], kind] += discount
    return ReaderCounts(plain, plain - discounts)


@cache
def _counts() -> CompoundSelect[Any, Any, Any, Any]:
    """Returns the whole query, which takes longer to build than to run for one article."""
    return _reads().union_all(_discounted_reads(), _standing(), _visitors())


def _reads() -> Select[Any, Any, Any, Any]:
    """Selects each article's count of readers, without weights, so that an index answers it."""
    query = select(_ARTICLE, _TYPE, func.count(_READER.distinct()), literal(0.0))
    return query.where(_ARTICLE.in_(_ASKED), _IS_READ).group_by(_ARTICLE, _TYPE)


def _discounted_reads() -> Select[Any, Any, Any, Any]:
    """Selects how much less than their number each article's readers weigh."""
    other = events.alias()
    alike = (other.c[name] == events.c[name] for name in ("article", "type", "reader_id"))
    readers = (
        select(_ARTICLE, _TYPE, func.max(_WEIGHT).label("weight"))
        .where(_ARTICLE.in_(_ASKED), _IS_READ, DISCOUNTED)
        .where(~exists().where(*alike, other.c.weight == 1))
        .group_by(_ARTICLE, _TYPE, _READER)
        .subquery()
    )
    keys = readers.c["article", "type"]
    return select(*keys, literal(0), func.sum(1 - readers.c.weight)).group_by(*keys)


def _visitors() -> Select[Any, Any, Any, Any]:
    """Selects the reads of visitors who gave no consent, and how much less than that they weigh."""
    article, reads, weight = visitor_reads.c["article", "reads", "weight"]
    sums = func.sum(reads), func.sum(reads - weight)
    query = select(article, literal(EventType.READ.value), *sums)
    return query.where(article.in_(_ASKED)).group_by(article)


def _standing() -> Select[Any, Any, Any, Any]:
    """Selects the likes and collections not undone, and how much less than that they weigh."""
    lateness = func.row_number().over(
        partition_by=(_ARTICLE, _READER, case((_TYPE.in_(_LIKES), 0), else_=1)),
        order_by=(event_time.desc(), events.c.sequence.desc()),
    )
    changes = (
        select(_ARTICLE, _TYPE, _WEIGHT, lateness.label("lateness"))
        .where(_ARTICLE.in_(_ASKED), _TYPE.in_(_LIKES + _COLLECTIONS))
        .subquery()
    )
    keys = changes.c["article", "type"]
    query = select(*keys, func.count(), func.sum(1 - changes.c.weight))
    return query.where(changes.c.lateness == 1).group_by(*keys)
