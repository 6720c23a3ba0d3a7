"""Reads who did what to which article, in the few columns that the SQL rule and ALS need."""

from collections.abc import Iterable, Sequence

import polars as pl
from sqlalchemy import select

from newsrec.base.parts import in_parts
from newsrec.storage.log.database import frame_of, rows_among, rows_of
from newsrec.storage.log.tables import DISCOUNTED, event_time, events
from newsrec_core.event import CONVERSIONS, WEIGHT_TO_EXCEED, EventType

SCHEMA = pl.Schema({"reader_id": pl.String, "article": pl.Int32, "type": pl.Int16})
_ACTS = select(*(events.c[name] for name in SCHEMA))
# Adds what tells one read from the next, and how long each took.
TIMED_SCHEMA = pl.Schema(
    {**SCHEMA, "time": pl.Int64(), "request_id": pl.String(), "dwell_seconds": pl.Float64()}
)
TIMED_ACTS = _ACTS.add_columns(event_time, *events.c["request_id", "dwell_seconds"])
_CHOSE = events.c.type.in_(
    (EventType.READ.value, EventType.DISLIKE.value, EventType.UNDISLIKE.value)
)
_IN_ORDER = events.c.reader_id, event_time, events.c.sequence
_COUNTS = events.c.weight > WEIGHT_TO_EXCEED


def of_readers(reader_ids: Sequence[str]) -> pl.DataFrame:
    """Returns these readers' acts, each reader's in the order in which they happened."""
    in_order = _ACTS.order_by(*_IN_ORDER)
    parts = (in_order.where(events.c.reader_id.in_(part)) for part in in_parts(reader_ids))
    return pl.concat([SCHEMA.to_frame(), *(frame_of(query, SCHEMA) for query in parts)])


def reads_and_dislikes(reader_ids: Sequence[str], *, for_crowd: bool = False) -> pl.DataFrame:
    """Returns a few readers' reads, dislikes and undislikes in order, all or the crowd's."""
    query = TIMED_ACTS.where(_CHOSE, events.c.reader_id.in_(reader_ids)).order_by(*_IN_ORDER)
    return frame_of(query.where(_COUNTS) if for_crowd else query, TIMED_SCHEMA)


def reads_and_conversions(reader_ids: Sequence[str]) -> pl.DataFrame:
    """Returns a few readers' reads, and those of their conversions that count for the crowd."""
    converts = events.c.type.in_([kind.value for kind in CONVERSIONS]) & _COUNTS
    query = TIMED_ACTS.add_columns(events.c.sequence).where(events.c.reader_id.in_(reader_ids))
    query = query.where((events.c.type == EventType.READ.value) | converts)
    return frame_of(query, {**TIMED_SCHEMA, "sequence": pl.Int64})


def readers_at(sequences: Iterable[int]) -> set[str]:
    """Returns the readers whose events these are now."""
    query = select(events.c.reader_id)
    return {row.reader_id for row in rows_among(query, events.c.sequence, sequences)}


def discounted_readers() -> set[str]:
    """Returns the readers with a read or a dislike that doesn't count for the crowd."""
    query = select(events.c.reader_id).distinct().where(DISCOUNTED, _CHOSE, ~_COUNTS)
    return {row.reader_id for row in rows_of(query)}


def readers() -> list[str]:
    """Returns the id of every reader with an event in the log, sorted."""
    query = select(events.c.reader_id).distinct().order_by(events.c.reader_id)
    return [row.reader_id for row in rows_of(query)]
