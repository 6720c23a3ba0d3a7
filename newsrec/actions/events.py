"""Records what readers do."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from random import getrandbits
from typing import Any

import polars as pl
from django.db import DatabaseError
from redis import RedisError
from sqlalchemy.exc import SQLAlchemyError

from newsrec import clock
from newsrec.actions.outcome import Outcome
from newsrec.errors import StoreDown
from newsrec.live import readers
from newsrec.monitoring.tally import EVENTS, tally
from newsrec.storage.log import events
from newsrec.storage.log.event_rows import GIVEN, id_from, identified

AT_ONCE = 10_000  # short transactions, so that an import never holds up a live event for long
_STORE_FAILURES = (RedisError, StoreDown, DatabaseError, SQLAlchemyError)


def record(happenings: Sequence[Mapping[str, Any]]) -> Outcome:
    """Commit live events to the log, and make them count on their readers' very next page."""
    if not happenings:
        return Outcome()
    now = clock.now()
    rows = [_with_identity(event, now) for event in happenings]
    sequences = events.append({name: [row.get(name) for row in rows] for name in GIVEN}, now)
    if not sequences:
        return Outcome(unchanged=len(rows))
    added = events.just_added(sequences)
    tally.count(EVENTS, len(added))
    if len(added):
        with suppress(*_STORE_FAILURES):  # they are safe in the log, and the fold will catch up
            readers.note_acts(added)
    return Outcome(added=len(added), unchanged=len(rows) - len(added))


def load(rows: pl.DataFrame, shift: int | None = None) -> Outcome:
    """Commit a file's events to the log. They reach pages through the fold."""
    rows = identified(rows)
    added = sum(
        events.count(events.append(part.to_dict(as_series=False), clock.now(), shift or 0))
        for part in rows.iter_slices(AT_ONCE)
    )
    return Outcome(added=added, unchanged=len(rows) - added)


def _with_identity(event: Mapping[str, Any], now: int) -> Mapping[str, Any]:
    """With neither an id nor a time, a live event is a new one each time that it is sent."""
    time, id = event.get("time"), event.get("id")
    if time is None:
        return {**event, "time": now, "id": id or f"t{now:011x}-{getrandbits(128):032x}"}
    if id:
        return event
    return {**event, "id": id_from(event["reader_id"], event["article_id"], event["type"], time)}
