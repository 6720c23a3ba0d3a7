"""Reads RSS 0.9x, 1.0 and 2.0, and Atom."""

import io
import re
import time
from collections.abc import Iterator, Mapping
from typing import Any

import feedparser

from newsrec.articles import statuses
from newsrec.fetcher.errors import FeedError
from newsrec.sources.feeds.entry import Entry, Feed
from newsrec.sources.feeds.formats.exports import is_from_wordpress, marks_of
from newsrec.sources.feeds.formats.pictures import first_picture
from newsrec.text import plain_text

Parsed = Mapping[str, Any]

_EMAIL_AND_NAME = re.compile(r"[^\s@]+@\S+\s*(?:\((.*)\))?")
_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".avif")


def read(xml: str) -> Feed:
    # Given anything but a stream, feedparser would try it as a URL and as a file's name.
    stream = io.BytesIO(xml.encode())
    try:
        parsed = feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)
    except Exception as error:  # its handlers assume that elements nest as they should
        raise FeedError(f"can't be read as RSS or Atom: {error!r}") from error
    head, is_atom = parsed.feed, parsed.get("version", "").startswith("atom")
    needs_status = is_from_wordpress(head)
    return Feed(
        entries=tuple(
            _entry(item, is_atom, marks_of(item, parsed.namespaces, needs_status))
            for item in parsed.entries
        ),
        title=_text(head.get("title_detail"), is_atom),
        home=_link(head, "alternate"),
        own_url=_link(head, "self"),
        language=_string(head, "language"),
    )


def _entry(item: Parsed, is_atom: bool, marks: Mapping[str, object]) -> Entry:
    contents = [part for part in _parts(item, "content") if _is_text(part)]
    terms = (tag.get("label") or tag.get("term") or "" for tag in _parts(item, "tags"))
    return Entry(
        guid=_string(item, "id"),
        link=_string(item, "feedburner_origlink") or _link(item, "alternate") or _permalink(item),
        title=_text(item.get("title_detail"), is_atom),
        summary=_text(item.get("summary_detail"), is_atom),
        body=max((_text(part, is_atom) for part in contents), key=len, default=""),
        image=next(filter(None, _pictures(item)), ""),
        author=", ".join(dict.fromkeys(_authors(item))),
        language=_string(item, "language") or item.get("title_detail", {}).get("language") or "",
        categories=tuple(map(plain_text.from_either, terms)),
        published=_time(item, "published"),
        updated=_time(item, "updated"),
        unpublished=statuses.why_unpublished(marks),
    )


def _parts(item: Parsed, name: str) -> list[Parsed]:
    """Returns a list field, or [] where a publisher's own element, like <authors>, made it text."""
    parts = item.get(name)
    return parts if isinstance(parts, list) else []


def _string(item: Parsed, name: str) -> str:
    value = item.get(name)
    return value if isinstance(value, str) else ""


def _is_text(content: Parsed) -> bool:
    return bool(content["type"].startswith("text/") or "html" in content["type"])


def _text(detail: Parsed | None, is_atom: bool) -> str:
    if detail is None:
        return ""
    if "html" in detail.get("type", ""):
        return plain_text.from_html(detail["value"])
    # Only Atom says for certain that a text is plain.
    return (plain_text.from_text if is_atom else plain_text.from_either)(detail["value"])


def _link(item: Parsed, relation: str) -> str:
    links = [link for link in _parts(item, "links") if link.get("rel") == relation]
    links.sort(key=lambda link: "html" not in link.get("type", ""))
    return next((link["href"] for link in links if link.get("href")), "")


def _permalink(item: Parsed) -> str:
    """Returns the link that feedparser took from a guid, unless it is no URL, as many aren't."""
    link = _string(item, "link")
    return link if link.startswith(("http://", "https://", "/")) else ""


def _authors(item: Parsed) -> Iterator[str]:
    names = [author.get("name") or "" for author in _parts(item, "authors")]
    # feedparser takes the end of a long top-level domain for the start of the name.
    if len(names) == 1 and (signed := _EMAIL_AND_NAME.fullmatch(item.get("author", ""))):
        names = [signed[1] or ""]
    return filter(None, map(plain_text.from_either, names))


def _pictures(item: Parsed) -> Iterator[str]:
    """Yields the URLs of an entry's pictures, the best first."""
    enclosures = [link for link in _parts(item, "links") if link.get("rel") == "enclosure"]
    for media in (_parts(item, "media_content"), enclosures):
        yield from map(_address, sorted(filter(_is_picture, media), key=_width, reverse=True))
    yield from map(_address, sorted(_parts(item, "media_thumbnail"), key=_width, reverse=True))
    if isinstance(image := item.get("image"), Mapping):
        yield _address(image)
    for part in (*_parts(item, "content"), item.get("summary_detail", {})):
        yield first_picture(part.get("value", ""))


def _is_picture(media: Parsed) -> bool:
    if kind := media.get("medium") or media.get("type"):
        return bool(kind.startswith("image"))
    return _address(media).partition("?")[0].lower().endswith(_PICTURE_SUFFIXES)


def _address(media: Parsed) -> str:
    return media.get("url") or media.get("href") or ""


def _width(media: Parsed) -> float:
    width = media.get("width", "")
    return float(width) if width.isdecimal() else 0


def _time(item: Parsed, name: str) -> tuple[str, ...]:
    """Returns a time as written, then as feedparser read it: more leniently, but assuming UTC."""
    if name not in item:
        return ()
    parsed = item[f"{name}_parsed"]
    return (item[name], time.strftime("%Y-%m-%dT%H:%M:%SZ", parsed) if parsed else "")
