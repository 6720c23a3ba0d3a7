"""The log's likes and shares: the only acts that a reader's followers may learn of."""

from collections.abc import Collection

from sqlalchemy import select

from newsrec.storage.log.database import rows_among, rows_of
from newsrec.storage.log.event_rows import ACTIVE_TYPES
from newsrec.storage.log.tables import event_time, events
from newsrec_core.event import EventType

Pair = tuple[str, int]  # a reader and an article

_TYPES = (EventType.LIKE.value, EventType.UNLIKE.value, EventType.SHARE.value)


def touched(sequences: range, since: int) -> set[Pair]:
    query = select(events.c.reader_id, events.c.article).where(
        events.c.sequence.between(sequences.start, sequences.stop - 1),
        events.c.type.in_(_TYPES),
        event_time >= since,
    )
    return {(reader_id, article) for reader_id, article in rows_of(query)}


def standing(pairs: Collection[Pair]) -> dict[Pair, int]:
    """Returns the time of each pair's latest share or like. An undone like doesn't count."""
    liked: dict[Pair, int] = {}
    shared: dict[Pair, int] = {}
    query = select(events.c.reader_id, events.c.article, events.c.type, event_time)
    query = query.where(events.c.type.in_(_TYPES)).order_by(event_time, events.c.sequence)
    reader_ids = {reader_id for reader_id, _ in pairs}
    for reader_id, article, kind, time in rows_among(query, events.c.reader_id, reader_ids):
        if kind == EventType.UNLIKE:
            liked.pop((reader_id, article), None)
        else:
            (liked if kind == EventType.LIKE else shared)[reader_id, article] = time
    return {
        pair: max(liked.get(pair, 0), shared.get(pair, 0))
        for pair in pairs
        if pair in liked or pair in shared
    }


def who_know(articles: Collection[int], reader_ids: Collection[str]) -> set[str]:
    """Returns those of these readers who have read any of the articles, or reacted to one."""
    query = select(events.c.reader_id).where(
        events.c.article.in_(articles), events.c.type.in_(ACTIVE_TYPES)
    )
    return {row.reader_id for row in rows_among(query, events.c.reader_id, reader_ids)}
