"""Finds the page that led a reader to an article."""

from sqlalchemy import bindparam, select

from newsrec.storage.log.database import reading
from newsrec.storage.log.tables import event_time, events

_LATEST = (
    select(events.c.request_id, events.c.position)
    .where(
        events.c.reader_id == bindparam("reader_id"),
        events.c.article + 0 == bindparam("article"),  # `+ 0` makes it use the index by reader
        events.c.request_id.is_not(None),
        event_time >= bindparam("since"),
    )
    .order_by(events.c.sequence.desc())
    .limit(1)
)


def latest(reader_id: str, article: int, since: int) -> tuple[str, int | None] | None:
    """Returns the request id and position of a reader's last event on an article from a page."""
    values = {"reader_id": reader_id, "article": article, "since": since}
    with reading() as connection:
        row = connection.execute(_LATEST, values).first()
    return (row.request_id, row.position) if row else None
