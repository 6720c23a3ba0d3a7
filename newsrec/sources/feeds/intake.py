"""Publishes a feed's entries as articles."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from newsrec.articles.changes import lacking
from newsrec.articles.links import comparable
from newsrec.articles.publishing import publish
from newsrec.articles.sharing import Binding
from newsrec.articles.twins import OUTSIDE_FEED, Origin
from newsrec.base import clock
from newsrec.base.outcome import Outcome
from newsrec.base.parts import in_parts
from newsrec.models import FeedEntry
from newsrec.sources.feeds.entry import Feed
from newsrec.sources.feeds.identity import Identity, digest, identities
from newsrec.sources.feeds.matching import earlier_articles
from newsrec.sources.feeds.rows import Row, row_of, time_of
from newsrec.storage import articles
from newsrec.storage.mongo import Document

# On an article whose page was read: whether the page gave its body.
PAGE_GAVE_TEXT = "page_gave_text"
AT_ONCE = 500

_UNPUBLISHED: Row = {"status": "unpublished"}


@dataclass(frozen=True)
class ReadOptions:
    """The options for reading a feed. `labels` are columns that every one of its articles gets."""

    zone: str = "UTC"
    shift: int | None = None
    labels: Mapping[str, Any] = field(default_factory=dict)
    source: str = ""  # names what is read, so that its editions can be told from others'

    @classmethod
    def for_import(
        cls, place: str, zone: str, shift: int | None, labels: Mapping[str, Any]
    ) -> "ReadOptions":
        """Returns an import's options. One that names no editions leaves articles in theirs."""
        return cls(zone, shift, labels, f"import {place}" if labels.get("editions") else "")

    @property
    def binding(self) -> Binding:
        return Binding(digest(self.source), self.labels.get("editions") or [])


@dataclass(frozen=True)
class Intake:
    outcome: Outcome = field(default_factory=Outcome)
    article_ids: tuple[str, ...] = ()
    rejections: tuple[str, ...] = ()
    unpublished: Counter[str] = field(default_factory=Counter)  # entries, by what they are

    def __add__(self, other: "Intake") -> "Intake":
        return Intake(
            self.outcome + other.outcome,
            self.article_ids + other.article_ids,
            self.rejections + other.rejections,
            self.unpublished + other.unpublished,
        )


@dataclass(frozen=True)
class _Arrival:
    identity: Identity
    row: Row
    updated_at: int | None
    guid: str


def take_in(feed: Feed, origin: str, options: ReadOptions) -> Intake:
    arrivals, rejections = [], []
    named = zip(feed.entries, identities(feed, origin), strict=True)
    for position, (entry, identity) in enumerate(named, 1):
        if entry.unpublished:
            arrivals.append(_Arrival(identity, _UNPUBLISHED, None, entry.guid))
        elif "title" in (row := row_of(entry, feed, options.zone) | dict(options.labels)):
            updated_at = time_of(entry.updated, options.zone, entry.language or feed.language)
            arrivals.append(_Arrival(identity, row, updated_at, entry.guid))
        else:
            rejections.append(f"entry {position} has no title, text or link")
    unpublished = Counter(entry.unpublished for entry in feed.entries if entry.unpublished)
    left_out = Intake(Outcome(rejected=len(rejections)), (), tuple(rejections), unpublished)
    listed = {comparable(entry.link) for entry in feed.entries}
    parts = in_parts(arrivals, AT_ONCE)
    return sum((_publish(part, listed, options) for part in parts), left_out)


def _publish(arrivals: list[_Arrival], listed: set[str | None], options: ReadOptions) -> Intake:
    """Publishes only what each entry has changed, so as not to undo another source's changes."""
    known = FeedEntry.objects.in_bulk([arrival.identity.key for arrival in arrivals])
    shift, binding = options.shift, options.binding
    ids = _article_ids(arrivals, known, listed, binding)
    seen: dict[str, tuple[_Arrival, FeedEntry]] = {}
    for arrival in arrivals:
        # A draft may share its link with an article, so it withdraws only one that it became.
        if arrival.row is not _UNPUBLISHED or arrival.identity.key in known:
            record = _record(arrival, ids[arrival.identity.key], shift)
            seen.setdefault(record.key, (arrival, record))  # feeds put the newest first
    entries = [entry for _, entry in seen.values()]
    stored = articles.by_id(entry.article_id for entry in entries)
    rows: dict[str, Row] = {}
    for arrival, entry in seen.values():
        document = stored.get(entry.article_id)
        before = known.get(entry.key) if document else None
        news = _news(arrival, entry, before, document, shift)
        # A source that has just been bound takes with it the articles that it brought before.
        is_newly_bound = before is not None and "editions" not in before.field_digests
        if fields := binding.applied(news, document, claims=is_newly_bound):
            rows.setdefault(entry.article_id, fields)
    outcome = publish([row | {"id": article_id} for article_id, row in rows.items()], shift)
    FeedEntry.objects.bulk_create(
        [e for e in entries if e.key not in known or known[e.key].field_digests != e.field_digests],
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=["digest", "field_digests"],
    )
    superseded = sum(a.row != seen.get(a.identity.key, (a,))[0].row for a in arrivals)
    outcome += Outcome(unchanged=len(arrivals) - superseded - len(rows), superseded=superseded)
    return Intake(outcome, tuple(entry.article_id for entry in entries))


def _news(
    arrival: _Arrival,
    entry: FeedEntry,
    before: FeedEntry | None,
    document: Document | None,
    shift: int | None,
) -> Row:
    """Returns the fields that an entry is to change in its article, which are often none."""
    if document and not _may_change(arrival.identity, document):
        return {}
    if before and before.digest == entry.digest:
        return {}
    same = before.field_digests.items() & entry.field_digests.items() if before else set()
    unchanged = {name for name, _ in same}
    if before and arrival.row.keys() - unchanged == {"updated_at"}:
        return {}  # some feeds stamp every entry with the time of the request
    fields = _fields(arrival, document, shift, unchanged)
    if document and _only_adds(arrival.identity, before, document):
        return dict(lacking(fields, document))
    return fields


def _article_ids(
    arrivals: list[_Arrival],
    known: Mapping[str, FeedEntry],
    listed: set[str | None],
    binding: Binding,
) -> dict[str, str]:
    """Returns the id of each entry's article, by its key."""
    named = {each.identity.key: each for each in reversed(arrivals)}
    ids = {key: known.get(key, each.identity).article_id for key, each in named.items()}
    new = {k: a for k, a in named.items() if k not in known and a.identity.has_own_link}
    rows, guids = {k: a.row for k, a in new.items()}, {k: a.guid for k, a in new.items()}
    for key, document in earlier_articles(rows, guids, listed, binding.editions).items():
        # The site's own feed takes over, under its own id, what a lesser source brought.
        is_lesser = Origin.of(document) < Origin.FEED and not new[key].identity.outside_feed
        is_at_link = document.get("canonical_url") == comparable(str(rows[key].get("url")))
        if not (is_lesser and is_at_link and binding.may_change(document, claims=True)):
            ids[key] = document["_id"]
    return ids


def _may_change(identity: Identity, document: Document) -> bool:
    """Says whether an entry may change an article. An outside feed changes only what it brought."""
    if brought_by := document.get(OUTSIDE_FEED):
        return bool(brought_by == identity.outside_feed)
    return not identity.outside_feed or document["_id"] == identity.article_id


def _only_adds(identity: Identity, before: FeedEntry | None, document: Document) -> bool:
    """Says whether an entry may only give a publisher's article the fields that it lacks.

    It does more if it is known which of its fields changed, and it isn't one of several at a link.
    """
    has_changes = before and before.field_digests and identity.has_own_link
    return Origin.of(document) is Origin.PUBLISHER and not has_changes


def _record(arrival: _Arrival, article_id: str, shift: int | None) -> FeedEntry:
    key, is_unmoved = arrival.identity.key, shift is None
    return FeedEntry(
        key=key,
        article_id=article_id,
        digest=digest(arrival.row, is_unmoved),
        field_digests={name: digest(each, is_unmoved)[:8] for name, each in arrival.row.items()},
    )


def _fields(
    arrival: _Arrival, document: Document | None, shift: int | None, unchanged: set[str]
) -> Row:
    row: Row = {"status": "published"}
    row |= {name: value for name, value in arrival.row.items() if name not in unchanged}
    # A correction doesn't make an article new again.
    if document is None and arrival.updated_at:
        row.setdefault("published_at", arrival.updated_at)
    # What a feed lists as published is out already, so a date to come is a wrong clock.
    if shift is None and isinstance(time := row.get("published_at"), int) and time > clock.now():
        del row["published_at"]
    if document is None and arrival.identity.outside_feed:
        row[OUTSIDE_FEED] = arrival.identity.outside_feed
    if document and not _takes_text(document, arrival.row, unchanged):
        row = {name: value for name, value in row.items() if name not in ("body", "body_html")}
    return row


def _takes_text(document: Document, row: Row, unchanged: set[str]) -> bool:
    """Says whether an entry's text is to replace an article's, which may have come in full."""
    theirs, ours = str(row.get("body", "")), document.get("body", "")
    if document.get(PAGE_GAVE_TEXT) or "body" in unchanged:
        return bool(theirs == ours)
    return Origin.of(document) is not Origin.PUBLISHER or 2 * len(theirs) > len(ours)
