"""Counts, exactly and from the whole log, the readers who read, like and collect each article."""

import numpy as np
from sqlalchemy import CompoundSelect, case, func, select

from newsrec.parts import in_parts
from newsrec.storage.log.database import reading
from newsrec.storage.log.tables import events
from newsrec_core.arrays import Integers, Numbers
from newsrec_core.event import EventType

_LIKES = (EventType.LIKE.value, EventType.UNLIKE.value)
_COLLECTIONS = (EventType.COLLECT.value, EventType.UNCOLLECT.value)


def readers_by_type(articles: Numbers) -> Integers:
    """As [article, event type]. A like or a collection counts while it stands."""
    row_of = {article: row for row, article in enumerate(articles.tolist())}
    readers = np.zeros((len(articles), len(EventType)), np.int64)
    with reading() as connection:
        for part in in_parts(row_of):
            for article, kind, count in connection.execute(_counts(part)):
                readers[row_of[article], kind] = count
    return readers


def _counts(articles: list[int]) -> CompoundSelect[int, int, int]:
    article, kind, reader = events.c["article", "type", "reader_id"]
    reads = (
        select(article, kind, func.count(reader.distinct()))
        .where(article.in_(articles), kind == EventType.READ.value)
        .group_by(article, kind)
    )
    lateness = func.row_number().over(
        partition_by=(article, reader, case((kind.in_(_LIKES), 0), else_=1)),
        order_by=(events.c.time.desc(), events.c.sequence.desc()),
    )
    changes = (
        select(article, kind, lateness.label("lateness"))
        .where(article.in_(articles), kind.in_(_LIKES + _COLLECTIONS))
        .subquery()
    )
    standing = (
        select(changes.c.article, changes.c.type, func.count())
        .where(changes.c.lateness == 1)
        .group_by(changes.c.article, changes.c.type)
    )
    return reads.union_all(standing)
