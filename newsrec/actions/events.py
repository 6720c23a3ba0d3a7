"""Records what readers do."""

import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import polars as pl
from redis import RedisError

from newsrec import clock
from newsrec.actions.outcome import Outcome
from newsrec.event_rows import GIVEN, identified
from newsrec.live import readers
from newsrec.storage.log import events

AT_ONCE = 10_000  # short transactions, so that an import never holds up a live event for long


def record(happenings: Sequence[Mapping[str, Any]]) -> Outcome:
    """Commit live events to the log, and make them count on their readers' very next page."""
    if not happenings:
        return Outcome()
    now = clock.now()
    rows = pl.DataFrame([_with_identity(event, now) for event in happenings], GIVEN)
    added = events.at(events.append(identified(rows), now))
    if len(added):
        with suppress(RedisError):  # they are safe in the log, and the fold will catch up
            readers.take_in(added, added["reader_id"].unique().to_list())
    return Outcome(added=len(added), unchanged=len(rows) - len(added))


def load(rows: pl.DataFrame, shift: int | None = None) -> Outcome:
    """Commit a file's events to the log. They reach pages through the fold."""
    rows = identified(rows)
    added = sum(
        events.count(events.append(part, clock.now(), shift or 0))
        for part in rows.iter_slices(AT_ONCE)
    )
    return Outcome(added=added, unchanged=len(rows) - added)


def _with_identity(event: Mapping[str, Any], now: int) -> Mapping[str, Any]:
    """With neither an id nor a time, a live event is a new one each time that it is sent."""
    if event.get("time") is not None:
        return event
    return {**event, "time": now, "id": event.get("id") or f"t{now:011x}-{uuid.uuid4().hex}"}
