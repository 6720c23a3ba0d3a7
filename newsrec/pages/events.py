"""Records what readers do."""

from collections.abc import Sequence
from random import getrandbits
from typing import NamedTuple

import polars as pl

from newsrec.base import clock
from newsrec.base.outcome import Outcome
from newsrec.crowd import weights
from newsrec.crowd.weights import Event
from newsrec.pages import live_batches
from newsrec.storage import refresh_barrier
from newsrec.storage.log import appending
from newsrec.storage.log.event_rows import GIVEN, Columns, id_from, identified
from newsrec_core.time import DAY

AT_ONCE = 10_000  # short transactions, so that an import never holds up a live event for long
# While no site is up. Each commit rewrites pages all over the indexes, and more as they grow.
AT_ONCE_ALONE = 100_000
FURTHEST_AHEAD = DAY  # more than a fast clock or a wrong time zone explains
_TOO_FAR_AHEAD = "is more than a day in the future"
_DEFAULTS = {**dict.fromkeys(GIVEN), "weight": 1.0, "network": None}


class Fault(NamedTuple):
    """The reason why one event can't be stored."""

    place: int  # among those that were given, from 0
    field: str
    reason: str


class BadEvents(Exception):
    """Some events of a batch can't be stored, so none was."""

    def __init__(self, faults: list[Fault]) -> None:
        super().__init__(faults)
        self.faults = faults


def record(happenings: Sequence[Event]) -> Outcome:
    """Commits a server's events at full weight: all of them, or else it raises `BadEvents`."""
    now = clock.now()
    ahead = [p for p, e in enumerate(happenings) if (e.get("time") or 0) > now + FURTHEST_AHEAD]
    if ahead:
        raise BadEvents([Fault(place, "time", _TOO_FAR_AHEAD) for place in ahead])
    return _commit(happenings, now, is_named=[bool(event.get("id")) for event in happenings])


def record_from_browser(happenings: Sequence[Event], address: str) -> Outcome:
    """Commits the events of a browser at this address, each with its crowd weight."""
    weighed = weights.weighed(happenings, address) if happenings else []
    return _commit(weighed, clock.now(), is_named=[False] * len(weighed))


def load(rows: pl.DataFrame, shift: int | None = None) -> tuple[Outcome, list[Fault]]:
    """Commits a file's events, for the stream to apply, and lists the faults of any left out."""
    rows = identified(rows).with_row_index("row")
    # The user asked for the shift, so it may bring a time into range but never puts one out.
    is_ahead = pl.col("time") + min(shift or 0, 0) > clock.now() + FURTHEST_AHEAD
    faults = [Fault(row, "time", _TOO_FAR_AHEAD) for row in rows.filter(is_ahead)["row"]]
    added, is_alone = 0, len(rows) > AT_ONCE and not refresh_barrier.web_processes()
    for part in rows.remove(is_ahead).iter_slices(AT_ONCE_ALONE if is_alone else AT_ONCE):
        columns = part.to_dict(as_series=False) | {"received_at": [clock.now()] * len(part)}
        new, clashes = appending.append(columns, shift or 0)
        faults += [Fault(part["row"][place], "id", why) for place, why in clashes.items()]
        added += len(new["id"])
    return Outcome(added=added, unchanged=len(rows) - added - len(faults)), faults


def as_columns(happenings: Sequence[Event], now: int, is_named: list[bool]) -> Columns:
    """Returns live events as the log takes them."""
    rows = [_with_id(event, now) for event in happenings]
    given = set().union(*rows)
    columns = {
        name: [row.get(name) for row in rows] if name in given else [default] * len(rows)
        for name, default in _DEFAULTS.items()
    }
    return columns | {"is_named": is_named, "received_at": [now] * len(rows)}


def _commit(happenings: Sequence[Event], now: int, is_named: list[bool]) -> Outcome:
    """Commits live events to the log, and makes them count on their readers' very next page."""
    if not happenings:
        return Outcome()
    added, clashes = live_batches.commit(as_columns(happenings, now, is_named))
    if clashes:
        raise BadEvents([Fault(place, "id", reason) for place, reason in clashes.items()])
    return Outcome(added=added, unchanged=len(happenings) - added)


def _with_id(event: Event, now: int) -> Event:
    """Returns the event with an id and a time. One sent with neither is a new event each time."""
    time, id = event.get("time"), event.get("id")
    if time is None:
        return {**event, "time": now, "id": id or f"t{now:011x}-{getrandbits(128):032x}"}
    if id:
        return event
    return {**event, "id": id_from(event["reader_id"], event["article_id"], event["type"], time)}
