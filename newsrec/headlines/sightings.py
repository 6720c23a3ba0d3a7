"""Reads from the log what was served, seen and read of the articles on test."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import select

from exposure.record import Exposure, variant_in
from newsrec.storage.log import exposures
from newsrec.storage.log.database import rows_of
from newsrec.storage.log.tables import event_time, events
from newsrec.storage.signal_feed import LogMark
from newsrec_core.event import EventType

_EVENTS = select(
    *events.c["reader_id", "article", "type", "request_id", "position", "weight", "dwell_seconds"],
    event_time.label("time"),
).where(events.c.type.in_((EventType.IMPRESSION.value, EventType.READ.value)))


class Showing(NamedTuple):
    """A variant's place on a page."""

    name: str
    place: str  # the page's surface, list and module
    position: int


class Sighting(NamedTuple):
    """A page or an event that tells of one reader and one test."""

    reader_id: str
    time: int
    showing: Showing | None  # None for a read that names no page, which may still bring a dwell
    type: int | None = None  # None for a page
    weight: float = 1.0
    dwell_seconds: float = 0.0


def between(after: LogMark, until: LogMark, tests: Mapping[int, int]) -> dict[int, list[Sighting]]:
    """Returns the sightings in a stretch of the log by test. `tests` has each article's test."""
    found = defaultdict(list)
    for _, page in exposures.after(after.exposures, until.exposures - after.exposures):
        for test, showing in _showings_on(page):
            found[test].append(Sighting(page.reader_id, page.time, showing))
    # `+ 0` rules out the index by article, so that only the stretch is searched.
    query = _EVENTS.where((events.c.article + 0).in_(tests)).order_by(events.c.sequence)
    rows = list(rows_of(query.where(events.c.sequence.between(after.events + 1, until.events))))
    named = exposures.named({row.request_id for row in rows if row.request_id})
    pages = {page.request_id: dict(_showings_on(page)) for page in named}
    for row in rows:
        test = tests[row.article]
        shown = pages.get(row.request_id, {}).get(test)
        if shown and row.position:  # a site may lay a page out in its own order
            shown = shown._replace(position=row.position)
        done = row.type, row.weight, row.dwell_seconds or 0
        found[test].append(Sighting(row.reader_id, row.time, shown, *done))
    return found


def _showings_on(page: Exposure) -> Iterator[tuple[int, Showing]]:
    for each in page.lists:
        for position, item in enumerate(each.items, each.first):
            if variant := variant_in(item):
                name, test = variant
                place = f"{each.surface or ''}/{each.name}/{each.module or ''}"
                yield test, Showing(name, place, position)
