"""Who did what to which article, in the few columns that the SQL rule and ALS need."""

from collections.abc import Sequence

import polars as pl
from sqlalchemy import select

from newsrec.parts import in_parts
from newsrec.storage.log.database import frame_of, reading
from newsrec.storage.log.tables import event_time, events
from newsrec_core.event import EventType

SCHEMA = pl.Schema({"reader_id": pl.String, "article": pl.Int32, "type": pl.Int16})
_ACTS = select(*(events.c[name] for name in SCHEMA))
# With what tells one read from the next, and how long each took.
TIMED_SCHEMA = pl.Schema(
    {**SCHEMA, "time": pl.Int64(), "request_id": pl.String(), "dwell_seconds": pl.Float64()}
)
TIMED_ACTS = _ACTS.add_columns(event_time, *events.c["request_id", "dwell_seconds"])


def of_readers(reader_ids: Sequence[str]) -> pl.DataFrame:
    """Each reader's in the order in which they happened."""
    in_order = _ACTS.order_by(events.c.reader_id, event_time, events.c.sequence)
    parts = (in_order.where(events.c.reader_id.in_(part)) for part in in_parts(reader_ids))
    return pl.concat([SCHEMA.to_frame(), *(frame_of(query, SCHEMA) for query in parts)])


def reads_and_dislikes(reader_ids: Sequence[str]) -> pl.DataFrame:
    """Of few enough readers for one `IN (...)`, in no order."""
    chose = events.c.type.in_((EventType.READ.value, EventType.DISLIKE.value))
    return frame_of(TIMED_ACTS.where(chose, events.c.reader_id.in_(reader_ids)), TIMED_SCHEMA)


def readers() -> list[str]:
    """Everyone with an event in the log, in order."""
    query = select(events.c.reader_id).distinct().order_by(events.c.reader_id)
    with reading() as connection:
        return list(connection.scalars(query))
