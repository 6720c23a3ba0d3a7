"""Publishes a page as an article, or adds what it says to an article that came another way."""

from collections.abc import Mapping
from typing import Any

from newsrec.articles import holds
from newsrec.articles.changes import lacking
from newsrec.articles.links import comparable
from newsrec.articles.publishing import published
from newsrec.articles.twins import Origin
from newsrec.base import clock
from newsrec.base.outcome import Outcome
from newsrec.sources.feeds.identity import digest
from newsrec.sources.feeds.intake import ReadOptions
from newsrec.sources.web_pages.page import Page
from newsrec.sources.web_pages.rows import body_of, row_of
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec_core.time import DAY

# On an article that a page made: the URL that it was `read_at`, the `labels` it was given, and a
# `digest` of its fields as the page left them, which fails once another source changes any.
FROM_PAGE = "from_page"

# These are cleared when the page drops them. A missing body, date or paywall says nothing.
_DESCRIPTIVE = ("summary", "image_url", "category", "tags", "author", "updated_at")
_GIVEN = (*_DESCRIPTIVE, "title", "body", "url", "publisher", "language", "published_at", "access")


def add(page: Page, options: ReadOptions) -> Outcome:
    """Makes an article of a page. One with no URL, as a file may be, is known by its headline."""
    row: Document = _row(page, options) | body_of(page) | dict(options.labels)
    if "url" not in row:
        row["id"] = f"page-{digest(row['title'], row.get('publisher'))}"
        if document := articles.get(row["id"]):
            return update(document, page, options)
    note = {"read_at": comparable(page.served_from), "labels": _lasting(options)}
    return _publish(options.binding.applied(row, None, claims=True), options.shift, note)


def update(document: Document, page: Page, options: ReadOptions, url: str = "") -> Outcome:
    """Brings an article up to date with its page, and to `url` if the page has moved there."""
    shift = document.get("moved_by") if options.shift is None else options.shift
    row = _row(page, options) | {"url": url or document.get("url")}
    binding, claims, its_id = options.binding, follows_page(document), {"id": document["_id"]}
    if not claims or not binding.may_change(document, claims):
        fields = additions(document, row | dict(options.labels))
        if not holds.source_version(document).get("body"):
            fields |= body_of(page)
        moved = {"url": url} if url else {}
        return published([binding.applied(fields | moved, document, claims) | its_id], shift)[0]
    labels = {**document[FROM_PAGE]["labels"], **_lasting(options)}
    body, before = body_of(page), holds.source_version(document).get("body", "")
    # What a paywall leaves of the text says less about the article than the whole did.
    if row.get("access") != "paywall" or len(str(body.get("body", ""))) > len(before):
        row |= body
    row = binding.applied(dict.fromkeys(_DESCRIPTIVE) | row | labels, document, claims) | its_id
    return _publish(row, shift, document[FROM_PAGE] | {"labels": labels})


def move(document: Document, url: str) -> Outcome:
    return published([{"id": document["_id"], "url": url}])[0]


def additions(document: Document, row: Mapping[str, Any]) -> Document:
    """Returns what a page may add to another source's article: what it lacks, or a paywall."""
    paywall = {"access": "paywall"} if row.get("access") == "paywall" else {}
    return lacking(dict(row), document) | paywall


def follows_page(document: Document) -> bool:
    """Says whether a page made an article, and no other source has changed it since."""
    is_as_left = document.get(FROM_PAGE, {}).get("digest") == _digest(document)
    return is_as_left and Origin.of(document) is Origin.PAGE


def is_own_page(document: Document, page: Page) -> bool:
    """Says whether a fetched page is the article's own, and no copy or later part that names it."""
    own = document["canonical_url"], document.get(FROM_PAGE, {}).get("read_at")
    return comparable(page.served_from) in own


def _lasting(options: ReadOptions) -> Document:
    """Returns the labels that a later check of the page gives it again. Editions stay anyway."""
    return {name: value for name, value in options.labels.items() if name != "editions"}


def _row(page: Page, options: ReadOptions) -> Document:
    row: Document = row_of(page, options.zone)
    # A page that can be read is out already, so a few hours to come are a wrong zone.
    if options.shift is None and 0 < row.get("published_at", 0) - clock.now() <= DAY:
        del row["published_at"]
    return row


def _publish(row: Document, shift: int | None, note: Document) -> Outcome:
    outcome, (article_id,) = published([row], shift)
    if document := articles.get(article_id):
        note = note | {"digest": _digest(document)}
        if note != document.get(FROM_PAGE):
            articles.derive({document["number"]: {FROM_PAGE: note}})
    return outcome


def _digest(document: Document) -> str:
    source = holds.source_version(document)
    return digest(*(source.get(name) for name in _GIVEN))
