"""Reads events from the log."""

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Select, bindparam, func, select

from newsrec.base.parts import in_parts
from newsrec.storage.log.database import frame_of, reading, value_of
from newsrec.storage.log.event_rows import ACTIVE_TYPES, GIVEN, TYPE_NUMBERS
from newsrec.storage.log.id_lists import is_among
from newsrec.storage.log.tables import (
    article_numbers,
    event_time,
    events,
    events_with_article_ids,
    exposures,
)

# What the engine needs of an event.
_FOR_ENGINE = select(
    events.c.sequence,
    events.c.article,
    events.c.type,
    event_time.label("time"),
    *events.c["reader_id", "dwell_seconds", "request_id", "position", "device", "region"],
    *events.c["weight", "network"],
)
_TYPES = {
    **GIVEN,
    "sequence": pl.Int64(),
    "article": pl.Int32(),
    "type": pl.Int16(),
    "weight": pl.Float32(),
    "network": pl.Int32(),
}
_NO_EVENTS = pl.DataFrame(schema={c.name: _TYPES[c.name] for c in _FOR_ENGINE.selected_columns})
# Made once, since requests wait for them.
LAST_SEQUENCE = select(func.max(events.c.sequence))
_OF_READERS = _FOR_ENGINE.where(
    is_among(events.c.reader_id, "ids"),
    ~events.c.sequence.between(bindparam("first"), bindparam("last")),
)


def at(sequences: range) -> pl.DataFrame:
    return _frame(_FOR_ENGINE.where(_within(sequences)))


def last_sequence() -> int:
    return value_of(LAST_SEQUENCE) or 0


def after(sequence: int, limit: int) -> pl.DataFrame:
    query = _FOR_ENGINE.where(events.c.sequence > sequence).order_by(events.c.sequence)
    return _frame(query.limit(limit))


def of_readers(reader_ids: Sequence[str], but: range = range(0)) -> pl.DataFrame:
    """Returns these readers' events, except for the sequences that the caller has already."""
    values = {"ids": list(reader_ids), "first": but.start, "last": but.stop - 1}
    with reading() as connection:
        rows = connection.execute(_OF_READERS, values).cursor.fetchall()
    return pl.DataFrame(rows, _NO_EVENTS.schema, orient="row") if rows else _NO_EVENTS


def before_browsers(stretch: range, reader_ids: Sequence[str]) -> pl.DataFrame:
    """Returns readers' earlier events on the articles that their browsers report on in a stretch.

    Impressions are left out on both sides, as each is weighed anew.
    """
    new, parts = events.alias(), [_NO_EVENTS]
    for part in in_parts(reader_ids):
        pairs = select(*new.c["article", "reader_id"]).distinct()
        # `+ ""` rules out the index by reader, so that only the stretch is searched.
        pairs = pairs.where((new.c.reader_id + "").in_(part), new.c.network.is_not(None))
        within = new.c.sequence.between(stretch.start, stretch.stop - 1)
        touched = pairs.where(within, new.c.type.in_(ACTIVE_TYPES)).subquery()
        same = (events.c.article == touched.c.article) & (events.c.reader_id == touched.c.reader_id)
        query = _FOR_ENGINE.join_from(touched, events, same).where(
            events.c.type.in_(ACTIVE_TYPES), events.c.sequence + 0 < stretch.start
        )
        parts.append(_frame(query))
    return pl.concat(parts)


def readers_since(time: int) -> list[str]:
    """Returns the readers who have done anything or been served a page since then."""
    acted = select(events.c.reader_id).where(event_time >= time)
    served = select(exposures.c.reader_id).where(exposures.c.time >= time)
    with reading() as connection:
        # The driver's own tuples, as every worker of a split run waits for this list.
        return sorted(id for (id,) in connection.execute(acted.union(served)).cursor.fetchall())


def as_given(at_once: int = 100_000) -> Iterator[pl.DataFrame]:
    """Yields all the log's events in batches, with the columns of an events file."""
    columns = [events.c[name] for name in GIVEN if name != "article_id"]
    query = select(events.c.sequence, article_numbers.c.id.label("article_id"), *columns)
    query = query.select_from(events_with_article_ids)
    query = query.order_by(events.c.sequence).limit(at_once)
    names = {number: name for name, number in TYPE_NUMBERS.items()}
    sequence = 0
    while len(rows := _frame(query.where(events.c.sequence > sequence))):
        sequence = rows["sequence"][-1]
        yield rows.drop("sequence").with_columns(pl.col("type").replace_strict(names))


def _within(sequences: range) -> ColumnElement[bool]:
    return events.c.sequence.between(sequences.start, sequences.stop - 1)


def _frame(query: Select[Any]) -> pl.DataFrame:
    names = query.selected_columns.keys()
    return frame_of(query, {name: _TYPES[name] for name in names})
