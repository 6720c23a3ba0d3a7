"""Finds the `subscribe` events that the publisher reported itself, by a server's key or a file."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import and_, func, select

from newsrec.storage.log.database import rows_among, rows_of
from newsrec.storage.log.tables import event_time, events
from newsrec_core.event import EventType

IS_PROVEN_SUBSCRIPTION = and_(
    events.c.type == EventType.SUBSCRIBE.value, events.c.network.is_(None)
)


def latest(reader_ids: Collection[str] | None = None) -> dict[str, int]:
    """Returns when each reader last subscribed, for those who did: of these, or else of all."""
    query = select(events.c.reader_id, func.max(event_time).label("time"))
    query = query.where(IS_PROVEN_SUBSCRIPTION).group_by(events.c.reader_id)
    rows = (
        rows_of(query) if reader_ids is None else rows_among(query, events.c.reader_id, reader_ids)
    )
    return {row.reader_id: row.time for row in rows}


def times(reader_ids: Collection[str]) -> dict[str, list[int]]:
    """Returns every time at which each of these readers subscribed, for those who did."""
    query = select(events.c.reader_id, event_time.label("time")).where(IS_PROVEN_SUBSCRIPTION)
    found = defaultdict(list)
    for row in rows_among(query, events.c.reader_id, reader_ids):
        found[row.reader_id].append(row.time)
    return dict(found)
