"""Compares events with those that the log holds under the same ids."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from newsrec.storage.log import erasures
from newsrec.storage.log.id_lists import is_among
from newsrec.storage.log.tables import events

Row = Mapping[str, Any]

_COMPARED = ("article", "type", "dwell_seconds", "request_id", "position", "device", "region")
_STORED = select(*events.c["id", "reader_id", "time", "received_at", "shift", *_COMPARED])
_STORED = _STORED.where(is_among(events.c.id, "ids"))


class Differences(NamedTuple):
    """The ways in which some events differ from the stored ones with their ids."""

    clashes: dict[int, str]  # by place in the batch: why the event can't have its id
    longer_reads: list[Row]  # events to add, as they bring a longer dwell time


def differences(connection: Connection, rows: Sequence[Row]) -> Differences:
    """Compares rows with stored events. Each has its `place`, and `is_named` if sent with an id.

    An id that we made stands for the event's reader, article, type and time. So it can't clash,
    and all that a repeat can add is a longer dwell time.
    """
    found = Differences({}, [])
    for row, stored in _with_stored(connection, rows):
        if row["is_named"]:
            if field := _other_field(connection, row, stored):
                reason = f"{row['id']!r} already names another event, whose {field} differs"
                found.clashes[row["place"]] = reason
        elif row["dwell_seconds"] > (stored["dwell_seconds"] or 0):
            found.longer_reads.append({**row, "id": f"{row['id']}-{row['dwell_seconds']:g}"})
    return found


def _with_stored(connection: Connection, rows: Sequence[Row]) -> Iterator[tuple[Row, Row]]:
    found = connection.execute(_STORED, {"ids": [row["id"] for row in rows]}) if rows else ()
    stored = {each.id: each._asdict() for each in found}
    return ((row, stored[row["id"]]) for row in rows)


def _other_field(connection: Connection, row: Row, stored: Row) -> str | None:
    """Returns the first field in which the row differs, of those that it has."""
    reader_id = row["reader_id"]
    if reader_id != stored["reader_id"] and not erasures.was_merged(
        connection, reader_id, into=stored["reader_id"]
    ):
        return "reader_id"
    time, stored_time = _given_time(row), _given_time(stored)
    # An export has the time as `--as-of` moved it.
    if stored_time is not None and time not in (None, stored_time, stored["time"]):
        return "time"
    other = next((name for name in _COMPARED if row[name] not in (None, stored[name])), None)
    return "article_id" if other == "article" else other


def _given_time(row: Row) -> int | None:
    """Returns the time that an event came with, or None if it was given that of its arrival."""
    return None if row["time"] == row["received_at"] else int(row["time"] - (row["shift"] or 0))
