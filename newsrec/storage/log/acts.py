"""Who did what to which article, in the few columns that the SQL rule and ALS need."""

from collections.abc import Iterator, Sequence

import polars as pl
from sqlalchemy import select

from newsrec.storage.log.database import frame_of, in_parts
from newsrec.storage.log.events import last_sequence
from newsrec.storage.log.tables import events
from newsrec_core.event import EventType

SCHEMA = pl.Schema(
    {"reader_id": pl.String, "article": pl.Int32, "type": pl.Int16, "dwell_seconds": pl.Float32}
)
_ACTS = select(*(events.c[name] for name in SCHEMA))
_AT_ONCE = 500_000


def of_readers(reader_ids: Sequence[str]) -> pl.DataFrame:
    """Each reader's in the order in which they happened."""
    in_order = _ACTS.order_by(*events.c["reader_id", "time", "sequence"])
    parts = (in_order.where(events.c.reader_id.in_(part)) for part in in_parts(reader_ids))
    return pl.concat([SCHEMA.to_frame(), *(frame_of(query, SCHEMA) for query in parts)])


def reads_and_dislikes() -> Iterator[pl.DataFrame]:
    """Of the whole log."""
    query = _ACTS.where(events.c.type.in_((EventType.READ.value, EventType.DISLIKE.value)))
    for start in range(0, last_sequence() + 1, _AT_ONCE):
        part = query.where(events.c.sequence.between(start, start + _AT_ONCE - 1))
        yield frame_of(part, SCHEMA)
