"""Finds the page that led a reader to an article."""

from sqlalchemy import select

from newsrec.storage.log.database import reading
from newsrec.storage.log.tables import event_time, events


def latest(reader_id: str, article: int, since: int) -> tuple[str, int | None] | None:
    """Returns the request id and position of a reader's last event on an article from a page."""
    query = select(events.c.request_id, events.c.position).where(
        events.c.reader_id == reader_id,
        events.c.article + 0 == article,  # `+ 0` makes it use the index by reader, not by article
        events.c.request_id.is_not(None),
        event_time >= since,
    )
    with reading() as connection:
        row = connection.execute(query.order_by(events.c.sequence.desc()).limit(1)).first()
    return (row.request_id, row.position) if row else None
