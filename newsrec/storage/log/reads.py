"""The log's reads, in the three columns that co-visitation needs."""

from collections.abc import Iterable

import polars as pl
from sqlalchemy import select

from newsrec.storage.log.database import frame_of, rows_among
from newsrec.storage.log.tables import event_time, events
from newsrec_core.event import WEIGHT_TO_EXCEED, EventType

_COLUMNS = pl.Schema({"reader_id": pl.String, "article": pl.Int32, "time": pl.Int64})


def within(sequences: range, since: int) -> pl.DataFrame:
    """Returns the reads in this stretch of the log that count for the crowd."""
    query = select(events.c.reader_id, events.c.article, event_time).where(
        events.c.sequence.between(sequences.start, sequences.stop - 1),
        events.c.type == EventType.READ.value,
        events.c.weight > WEIGHT_TO_EXCEED,
        event_time >= since,
    )
    return frame_of(query.order_by(events.c.sequence), _COLUMNS)


def any_of(articles: Iterable[int], until: int) -> bool:
    """Returns whether any of the articles has a read in the log up to this sequence."""
    early = events.c.type == EventType.READ.value, events.c.sequence + 0 <= until
    query = select(events.c.article).where(*early).limit(1)
    return bool(list(rows_among(query, events.c.article, articles)))
