"""The log's reads, in the three columns that co-visitation needs."""

import polars as pl
from sqlalchemy import select

from newsrec.storage.log.database import frame_of
from newsrec.storage.log.tables import events
from newsrec_core.event import EventType

_COLUMNS = pl.Schema(
    {"reader_id": pl.String, "article": pl.Int32, "time": pl.Int64, "received_at": pl.Int64}
)


def within(sequences: range, since: int) -> pl.DataFrame:
    """None counts as having happened after it arrived."""
    query = select(*(events.c[name] for name in _COLUMNS)).where(
        events.c.sequence.between(sequences.start, sequences.stop - 1),
        events.c.type == EventType.READ.value,
        events.c.time >= since,
    )
    reads = frame_of(query.order_by(events.c.sequence), _COLUMNS)
    return reads.select("reader_id", "article", time=pl.min_horizontal("time", "received_at"))
