"""Publishes a feed's entries as articles."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from newsrec import clock
from newsrec.actions.articles import publish
from newsrec.actions.outcome import Outcome
from newsrec.feeds.entry import Feed
from newsrec.feeds.identity import Identity, digest, identities
from newsrec.feeds.rows import Row, row_of, time_of
from newsrec.models import FeedEntry
from newsrec.storage import articles
from newsrec.storage.mongo import Document

# On an article whose page was read: whether the page gave its body.
PAGE_GAVE_TEXT = "page_gave_text"
AT_ONCE = 500


@dataclass(frozen=True)
class Reading:
    """How to read a feed. `labels` are columns that every one of its articles gets."""

    zone: str = "UTC"
    shift: int | None = None
    labels: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Intake:
    outcome: Outcome = field(default_factory=Outcome)
    article_ids: tuple[str, ...] = ()
    rejections: tuple[str, ...] = ()

    def __add__(self, other: "Intake") -> "Intake":
        return Intake(
            self.outcome + other.outcome,
            self.article_ids + other.article_ids,
            self.rejections + other.rejections,
        )


@dataclass(frozen=True)
class _Arrival:
    identity: Identity
    row: Row
    updated_at: int | None


def take_in(feed: Feed, origin: str, reading: Reading) -> Intake:
    arrivals, rejections = [], []
    named = zip(feed.entries, identities(feed, origin), strict=True)
    for position, (entry, identity) in enumerate(named, 1):
        row = row_of(entry, feed, reading.zone) | dict(reading.labels)
        if "title" in row:
            arrivals.append(_Arrival(identity, row, time_of(entry.updated, reading.zone)))
        else:
            rejections.append(f"entry {position} has no title, text or link")
    parts = (arrivals[start : start + AT_ONCE] for start in range(0, len(arrivals), AT_ONCE))
    rejected = Intake(Outcome(rejected=len(rejections)), rejections=tuple(rejections))
    return sum((_publish(part, reading.shift) for part in parts), rejected)


def _publish(arrivals: list[_Arrival], shift: int | None) -> Intake:
    """An entry that hasn't changed writes nothing, so two feeds don't undo each other's words."""
    known = FeedEntry.objects.in_bulk([arrival.identity.key for arrival in arrivals])
    seen = [_sighting(arrival, known, shift) for arrival in arrivals]
    stored = articles.by_id(entry.article_id for entry in seen)
    rows: dict[str, Row] = {}
    first: dict[str, FeedEntry] = {}
    for arrival, entry in zip(arrivals, seen, strict=True):
        document, before = stored.get(entry.article_id), known.get(entry.key)
        if entry.key in first:
            continue  # feeds put the newest first
        first[entry.key] = entry
        if document is None or before is None or before.digest != entry.digest:
            rows.setdefault(entry.article_id, _fields(arrival, document, shift))
    outcome = publish([row | {"id": article_id} for article_id, row in rows.items()], shift)
    FeedEntry.objects.bulk_create(
        [entry for entry in first.values() if entry.article_id in rows],
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=["digest"],
    )
    ids = tuple(entry.article_id for entry in seen)
    return Intake(outcome + Outcome(unchanged=len(arrivals) - len(rows)), ids)


def _sighting(arrival: _Arrival, known: Mapping[str, FeedEntry], shift: int | None) -> FeedEntry:
    key = arrival.identity.key
    article_id = known.get(key, arrival.identity).article_id
    return FeedEntry(key=key, article_id=article_id, digest=digest(arrival.row, shift is None))


def _fields(arrival: _Arrival, document: Document | None, shift: int | None) -> Row:
    row = dict(arrival.row)
    # A correction doesn't make an article new again.
    if document is None and arrival.updated_at:
        row.setdefault("published_at", arrival.updated_at)
    # What a feed lists is out already, so a date to come is a wrong clock and no embargo.
    if shift is None and isinstance(time := row.get("published_at"), int) and time > clock.now():
        del row["published_at"]
    if document and document.get(PAGE_GAVE_TEXT):
        row.pop("body", None)
    return row
