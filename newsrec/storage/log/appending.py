"""Appends events to the log. Every other writer waits meanwhile, so it asks as little as it can."""

from collections.abc import Sequence
from itertools import chain, compress
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select

from newsrec.base.time import EARLIEST, LATEST
from newsrec.storage.log import erasures, numbers, repeats
from newsrec.storage.log.database import insert_new, rows_at_once, writing
from newsrec.storage.log.event_rows import TYPE_NUMBERS, Columns
from newsrec.storage.log.events import LAST_SEQUENCE
from newsrec.storage.log.tables import events

_LATEST = select(*events.c["id", "sequence"]).order_by(events.c.sequence.desc())
_LATEST = _LATEST.limit(bindparam("count"))


class Appended(NamedTuple):
    new: Columns  # the events that were stored, each with its `sequence` and its `place` as given
    clashes: dict[int, str]  # by place: why an event that was left out can't have its id


def append(given: Columns, shift: int = 0, *, all_or_none: bool = False) -> Appended:
    """Stores the events that are new. With `all_or_none`, one clash of ids leaves them all out.

    Every event has its id and `received_at`, and `is_named` says whether its sender chose the id.
    Times move by `shift`, and a missing one is that of the event's arrival.
    """
    with writing(rows=len(given["id"])) as connection:
        kept = _not_erased(connection, {**given, "place": range(len(given["id"]))})
        columns = _as_stored(connection, kept, shift)
        new, clashes = _inserted(connection, columns), dict[int, str]()
        if len(new["id"]) < len(columns["id"]):
            clashes, longer = repeats.differences(connection, _comparable(columns, new["place"]))
            if clashes and all_or_none:
                connection.rollback()
                return Appended(dict.fromkeys(new, ()), clashes)
            more = _inserted(connection, {name: [row[name] for row in longer] for name in columns})
            new = joined([new, more])
    return Appended(new, clashes)


def joined(parts: Sequence[Columns]) -> Columns:
    """Returns the events of all the parts, which have the same columns."""
    if len(parts) == 1:
        return parts[0]
    return {name: list(chain(*(part[name] for part in parts))) for name in parts[0]}


def _not_erased(connection: Connection, given: Columns) -> Columns:
    """Returns the events less an erased reader's old ones. One with no time counts as old."""
    erased = erasures.erased_at(connection, set(given["reader_id"]))
    if not erased:
        return given
    theirs = compress(given["id"], (reader_id in erased for reader_id in given["reader_id"]))
    erased_ids = erasures.erased_events(connection, list(theirs))
    kept = [
        reader_id not in erased
        or (time is not None and time > erased[reader_id] and id not in erased_ids)
        for reader_id, time, id in zip(given["reader_id"], given["time"], given["id"], strict=True)
    ]
    return _only(kept, given)


def _as_stored(connection: Connection, given: Columns, shift: int) -> Columns:
    number_of = numbers.assign(connection, filter(None, given["article_id"]))
    times = given["time"]
    if shift or None in times:
        times = [
            arrival if time is None else min(max(time + shift, EARLIEST), LATEST)
            for time, arrival in zip(times, given["received_at"], strict=True)
        ]
    return {
        **given,
        "article": [number_of[id] if id else 0 for id in given["article_id"]],
        "type": [TYPE_NUMBERS[name] for name in given["type"]],
        "time": times,
        "shift": [shift or None] * len(times),
    }


def _inserted(connection: Connection, columns: Columns) -> Columns:
    """Inserts the events whose ids are new, and returns those with their sequences."""
    # A None takes longer to bind than a value, and most events leave several columns empty.
    used = {
        name: values
        for name, values in columns.items()
        if name in events.c and values.count(None) < len(values)
    }
    count = insert_new(connection, events, list(used), list(zip(*used.values(), strict=True)))
    if count == len(columns["id"]):
        last = connection.scalar(LAST_SEQUENCE) if count else 0
        return {**columns, "sequence": range(last - count + 1, last + 1)}
    found = dict[Any, Any](rows_at_once(connection, _LATEST, count=count) if count else ())
    sequences = [found.pop(id, None) for id in columns["id"]]  # of two with one id, the first's
    return _only(sequences, {**columns, "sequence": sequences})


def _comparable(columns: Columns, stored: Sequence[int]) -> list[repeats.Row]:
    """Returns, as rows, the events left out that could say more than the stored one with its id."""
    places, marks = set(stored), (columns[name] for name in ("place", "is_named", "dwell_seconds"))
    telling = (
        place not in places and (is_named or dwell)
        for place, is_named, dwell in zip(*marks, strict=True)
    )
    rows = compress(zip(*columns.values(), strict=True), telling)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _only(kept: Sequence[object], columns: Columns) -> Columns:
    return {name: list(compress(values, kept)) for name, values in columns.items()}
