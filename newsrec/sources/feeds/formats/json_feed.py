"""Reads JSON Feed 1 and 1.1. A field of the wrong type counts as missing."""

import json
from typing import Any

from newsrec.articles import statuses
from newsrec.fetcher.errors import FeedError
from newsrec.sources.feeds.entry import Entry, Feed
from newsrec.sources.feeds.formats.pictures import first_picture, is_picture
from newsrec.text import plain_text
from newsrec.text.safe_html import sanitised

Object = dict[str, Any]


def read(text: str) -> Feed:
    try:
        # Unlike orjson, this can bear a raw line break in a string, and keep a long id's digits.
        feed = json.loads(text, strict=False, parse_int=str, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise FeedError(f"is not valid JSON: {error}") from None
    if not isinstance(feed.get("items"), list):
        raise FeedError("is JSON, but not a JSON Feed: it has no list of items")
    author = _author(feed)
    return Feed(
        entries=tuple(_entry(_object(item), author) for item in feed["items"]),
        title=plain_text.from_either(_text(feed, "title")),
        home=_text(feed, "home_page_url"),
        own_url=_text(feed, "feed_url"),
        language=_text(feed, "language"),
    )


def _entry(item: Object, feed_author: str) -> Entry:
    markup = _text(item, "content_html")
    body = plain_text.from_html(sanitised(markup))
    pictures = (_text(item, "image"), _text(item, "banner_image"))
    return Entry(
        guid=_text(item, "id"),
        link=_text(item, "url") or _text(item, "external_url"),
        title=plain_text.from_either(_text(item, "title")),
        summary=plain_text.from_either(_text(item, "summary")),
        body=body or plain_text.from_text(_text(item, "content_text")),
        body_html=markup if body else "",
        image=next(filter(is_picture, pictures), "") or first_picture(markup),
        author=_author(item) or feed_author,
        language=_text(item, "language"),
        categories=tuple(plain_text.from_either(_string(tag)) for tag in _list(item, "tags")),
        published=(_text(item, "date_published"),),
        updated=(_text(item, "date_modified"),),
        unpublished=statuses.why_unpublished(_marks(item)),
    )


def _marks(item: Object) -> Object:
    """Returns an item's plain fields. JSON Feed has no `status`, so one is read as a `state`."""
    marks = {name: value for name, value in item.items() if isinstance(value, str | bool)}
    return marks | {"status": None, "state": _text(item, "status") or _text(item, "state")}


def _author(item: Object) -> str:
    authors = _list(item, "authors") or [item.get("author")]
    names = (_text(_object(author), "name") or _string(author) for author in authors)
    return plain_text.from_either(", ".join(filter(None, names)))


def _text(item: Object, name: str) -> str:
    return _string(item.get(name))


def _string(value: object) -> str:
    # JSON can spell half of a surrogate pair, which nothing else can store.
    return value.encode(errors="ignore").decode().strip() if isinstance(value, str) else ""


def _list(item: Object, name: str) -> list[object]:
    value = item.get(name)
    return value if isinstance(value, list) else []


def _object(value: object) -> Object:
    return value if isinstance(value, dict) else {}
