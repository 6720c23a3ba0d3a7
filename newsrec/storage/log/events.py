"""Appends events to the log, and reads them back."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

import polars as pl
from sqlalchemy import ColumnElement, Connection, Select, bindparam, func, select

from newsrec.base.parts import in_parts
from newsrec.base.time import EARLIEST, LATEST
from newsrec.storage.log import erasures, numbers, repeats
from newsrec.storage.log.database import frame_of, insert_new, reading, rows_at_once, writing
from newsrec.storage.log.event_rows import ACTIVE_TYPES, GIVEN, TYPE_NUMBERS, Columns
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
_LAST = select(func.max(events.c.sequence))
_BETWEEN = _FOR_ENGINE.where(events.c.sequence.between(bindparam("first"), bindparam("last")))
_OF_READERS = _FOR_ENGINE.where(
    events.c.reader_id.in_(bindparam("ids", expanding=True)),
    ~events.c.sequence.between(bindparam("first"), bindparam("last")),
)


class Appended(NamedTuple):
    sequences: range  # that the new events took, possibly with gaps
    added: int
    clashes: dict[int, str]  # by place: why an event that was left out can't have its id


def append(given: Columns, now: int, shift: int = 0, *, all_or_none: bool = False) -> Appended:
    """Stores the events that are new. With `all_or_none`, one clash of ids leaves them all out.

    Every event has its id, and `is_named` says whether its sender chose that. Times move by
    `shift`, and a missing one is `now`.
    """
    with writing() as connection:
        columns = _not_erased(connection, {**given, "place": list(range(len(given["id"])))})
        article_ids = columns.pop("article_id")
        number_of = numbers.assign(connection, filter(None, article_ids))
        columns["article"] = [number_of[id] if id else 0 for id in article_ids]
        columns["type"] = [TYPE_NUMBERS[name] for name in columns["type"]]
        columns["shift"] = [shift or None] * len(article_ids)
        columns["time"] = [
            now if time is None else min(max(time + shift, EARLIEST), LATEST)
            for time in columns["time"]
        ]
        columns["received_at"] = [now] * len(article_ids)
        before, clashes = _last_sequence(connection), dict[int, str]()
        if (added := _insert(connection, columns)) < len(article_ids):
            clashes, longer = repeats.differences(connection, _comparable(columns))
            if clashes and all_or_none:
                connection.rollback()
                return Appended(range(0), 0, clashes)
            added += _insert(connection, {name: [row[name] for row in longer] for name in columns})
        return Appended(range(before + 1, _last_sequence(connection) + 1), added, clashes)


def at(sequences: range) -> pl.DataFrame:
    return _frame(_FOR_ENGINE.where(_within(sequences)))


def just_added(sequences: range) -> pl.DataFrame:
    """Returns the few events that a request brought, in no order. It is quicker than `at`."""
    with reading() as connection:
        rows = rows_at_once(connection, _BETWEEN, first=sequences.start, last=sequences.stop - 1)
    return pl.DataFrame(rows, _NO_EVENTS.schema, orient="row")


def last_sequence() -> int:
    with reading() as connection:
        return _last_sequence(connection)


def after(sequence: int, limit: int) -> pl.DataFrame:
    query = _FOR_ENGINE.where(events.c.sequence > sequence).order_by(events.c.sequence)
    return _frame(query.limit(limit))


def of_readers(reader_ids: Sequence[str], but: range = range(0)) -> pl.DataFrame:
    """Returns these readers' events, except for the sequences that the caller has already."""
    span = {"first": but.start, "last": but.stop - 1}
    with reading() as connection:
        rows = [
            row
            for part in in_parts(reader_ids)
            for row in connection.execute(_OF_READERS, span | {"ids": part}).cursor.fetchall()
        ]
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
        return sorted(connection.scalars(acted.union(served)))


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


def _not_erased(connection: Connection, given: Columns) -> dict[str, list[Any]]:
    """Returns the events less an erased reader's old ones. One with no time counts as old."""
    erased = erasures.erased_at(connection, set(given["reader_id"]))
    if not erased:
        return dict(given)
    theirs = compress(given["id"], (reader_id in erased for reader_id in given["reader_id"]))
    erased_ids = erasures.erased_events(connection, list(theirs))
    kept = [
        reader_id not in erased
        or (time is not None and time > erased[reader_id] and id not in erased_ids)
        for reader_id, time, id in zip(given["reader_id"], given["time"], given["id"], strict=True)
    ]
    return {name: list(compress(values, kept)) for name, values in given.items()}


def _insert(connection: Connection, columns: Columns) -> int:
    # A None takes longer to bind than a value, and most files leave several columns empty.
    used = {
        name: values
        for name, values in columns.items()
        if name in events.c and values.count(None) < len(values)
    }
    return insert_new(connection, events, list(used), list(zip(*used.values(), strict=True)))


def _comparable(columns: Columns) -> list[repeats.Row]:
    """Returns, as rows, the events that could say more than a stored one with the same id."""
    telling = map(any, zip(columns["is_named"], columns["dwell_seconds"], strict=True))
    rows = compress(zip(*columns.values(), strict=True), telling)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _within(sequences: range) -> ColumnElement[bool]:
    return events.c.sequence.between(sequences.start, sequences.stop - 1)


def _last_sequence(connection: Connection) -> int:
    return connection.scalar(_LAST) or 0


def _frame(query: Select[Any]) -> pl.DataFrame:
    names = query.selected_columns.keys()
    return frame_of(query, {name: _TYPES[name] for name in names})
