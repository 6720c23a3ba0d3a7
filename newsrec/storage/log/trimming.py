"""Deletes what has been in the log for too long, a short stretch at a time.

The last row of each table stays, since every tail takes it for the log's end.
"""

from collections.abc import Iterator

from sqlalchemy import Column, ColumnElement, and_, delete, exists, func, or_, select, true, tuple_

from newsrec.storage.log.database import rows_of, writing
from newsrec.storage.log.subscriptions import IS_PROVEN_SUBSCRIPTION
from newsrec.storage.log.tables import event_time, events, exposures, time_in, visitor_reads
from newsrec_core.event import EventType

AT_ONCE = 2000  # rows in a transaction, which live events wait for

# Of a reader's events of one such kind on an article, the latest says how things stand.
_STANCES = (
    (EventType.LIKE.value, EventType.UNLIKE.value),
    (EventType.COLLECT.value, EventType.UNCOLLECT.value),
    (EventType.DISLIKE.value, EventType.UNDISLIKE.value),
    (EventType.SUBSCRIBE.value,),
)


def trim_events(before: int) -> int:
    """Deletes events that arrived before then, so that an imported history is kept as long."""
    kept = or_(IS_PROVEN_SUBSCRIPTION, *map(_is_latest, _STANCES))
    return _trim(events.c.received_at, before, ~kept)


def trim_exposures(before: int) -> int:
    return _trim(exposures.c.time, before, true())


def trim_visitor_reads(before: int) -> int:
    with writing() as connection:
        old = delete(visitor_reads).where(visitor_reads.c.time < before)
        return connection.execute(old).rowcount


def _is_latest(kinds: tuple[int, ...]) -> ColumnElement[bool]:
    """Matches a reader's latest such event on an article. A kept unlike beats a resent like."""
    other = events.alias()
    overruled = exists().where(
        other.c.article == events.c.article,
        other.c.type.in_(kinds),
        other.c.reader_id == events.c.reader_id,
        tuple_(time_in(other), other.c.sequence) > tuple_(event_time, events.c.sequence),
    )
    return and_(events.c.type.in_(kinds), ~overruled)


def _trim(arrival: Column[int], before: int, spent: ColumnElement[bool]) -> int:
    table, count = arrival.table, 0
    for first, last in _old_stretches(arrival, before):
        rows = delete(table).where(table.c.sequence.between(first, last), arrival < before, spent)
        with writing() as connection:
            count += connection.execute(rows).rowcount
    return count


def _old_stretches(arrival: Column[int], before: int) -> Iterator[tuple[int, int]]:
    """Yields ranges of sequences until one has no old row, as rows are nearly in time order."""
    sequence, last = arrival.table.c.sequence, 0
    end = select(func.max(sequence)).correlate(None).scalar_subquery()
    while True:
        query = select(sequence, arrival).where(sequence > last, sequence < end)
        rows = list(rows_of(query.order_by(sequence).limit(AT_ONCE)))
        if not any(time < before for _, time in rows):
            return
        last = rows[-1].sequence
        yield rows[0].sequence, last
