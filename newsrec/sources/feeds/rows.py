"""Turns an entry into an article's columns, cutting what is too long and dropping the invalid."""

from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote

from newsrec.articles.fields import ARTICLES
from newsrec.articles.links import canonical, without_tracking
from newsrec.base import clock
from newsrec.files.columns import LIST_ITEM_LENGTH
from newsrec.files.times import likeliest_time
from newsrec.files.values import Value, clean
from newsrec.sources.feeds.entry import Entry, Feed
from newsrec.text.plain_text import one_line, shortened
from newsrec_core.time import DAY

Row = dict[str, Value]

SUMMARY_LENGTH = 1000
MADE_TITLE_LENGTH = 120


def row_of(entry: Entry, feed: Feed, zone: str) -> Row:
    """Returns an entry's row, with no id. It lacks a title only if nothing can make one."""
    categories = _labels(entry.categories)
    language = (entry.language or feed.language).replace("_", "-")
    # Many feeds put the whole article in its description.
    is_whole = len(entry.summary) > SUMMARY_LENGTH
    body = entry.body or (entry.summary if is_whole else None)
    # HTML that is too long, as with a picture written into it, can't be cut as text can.
    has_markup = body and len(entry.body_html) <= (ARTICLES["body_html"].max_length or 0)
    return _times(entry, zone, language) | cleaned(
        title=one_line(entry.title) or _made_title(entry),
        summary=shortened(entry.summary or entry.body.partition("\n")[0], SUMMARY_LENGTH),
        body=body,
        body_html=entry.body_html if has_markup else None,
        url=without_tracking(entry.link),
        image_url=entry.image,
        category=categories[0] if categories else None,
        tags=categories[: ARTICLES["tags"].max_length],
        keywords=_labels(entry.keywords)[: ARTICLES["keywords"].max_length],
        publisher=one_line(entry.publisher or feed.title),
        author=one_line(entry.author),
        language=language,
    )


def cleaned(**values: str | list[str] | None) -> Row:
    row = {}
    for name, value in values.items():
        column = ARTICLES[name]
        if isinstance(value, str) and column.kind == "text" and column.max_length:
            value = shortened(value, column.max_length)
        with suppress(ValueError):
            if stored := clean(column, value):
                row[name] = stored
    return row


def time_of(spellings: Iterable[str], zone: str, language: str = "") -> int | None:
    for spelling in spellings:
        with suppress(ValueError):
            time = likeliest_time(spelling, zone, language)
            # Publishing systems write the start of 1970 for a date that they lack.
            return time if time > DAY else None
    return None


def _times(entry: Entry, zone: str, language: str) -> Row:
    published, updated = (
        time_of(each, zone, language) for each in (entry.published, entry.updated)
    )
    row: Row = {"published_at": published} if published else {}
    if updated and (published or 0) < updated <= clock.now():
        row["updated_at"] = updated
    return row


def _made_title(entry: Entry) -> str:
    text = entry.summary or entry.body or (entry.link and unquote(canonical(entry.link)))
    return shortened(text.partition("\n")[0], MADE_TITLE_LENGTH)


def _labels(texts: Iterable[str]) -> list[str]:
    labels = (shortened(one_line(text), LIST_ITEM_LENGTH) for text in texts)
    return list(dict.fromkeys(filter(None, labels)))
