"""Reads the markup in an article's fields, and keeps `body` and `body_html` in step."""

import re

from newsrec.storage.mongo import Document
from newsrec.text.html_links import with_absolute_links
from newsrec.text.plain_text import as_html, one_line, without_markup
from newsrec.text.safe_html import sanitised, text_of

_LINES = ("title", "category", "publisher", "author")
_CODE = re.compile(r"<(script|style|img|svg|iframe|object|embed|form|input)\b", re.IGNORECASE)
_LISTS = ("tags", "keywords")


def as_plain(row: Document) -> Document:
    """Returns a file's or the API's row with its tags and entities read, as a feed's are."""
    read: Document = {name: _line(row[name]) for name in _LINES if row.get(name)}
    read |= {name: list(dict.fromkeys(map(_line, row[name]))) for name in _LISTS if row.get(name)}
    if summary := row.get("summary"):
        read["summary"] = without_markup(summary) or None
    body, given = row.get("body"), row.get("body_html")
    if body and (markup := as_html(body)):
        read |= {"body": None, "body_html": given or markup}
    elif body and (text := without_markup(body)) != body:
        # In the text of its own `body_html`, as an export has it, entities were read already.
        read["body"] = body if given and text_of(sanitised(given)) == body else text
    return row | read


def bodies(given: Document, stored: Document) -> Document:
    """Returns the `body` and `body_html` to write, so that neither outlasts a change to the other.

    A program that reads an article, changes one of them and sends it all back has changed both.
    """
    body, markup = given.get("body"), given.get("body_html")
    is_same_body = body == stored.get("body")
    if not markup:
        return {"body_html": None} if "body" in given and not is_same_body else {}
    safe = sanitised(with_absolute_links(markup, given.get("url", stored.get("url")) or ""))
    is_same_markup = safe == stored.get("body_html")
    if body and is_same_markup:
        return {"body_html": safe if is_same_body else None}
    text = text_of(safe)
    is_stale = is_same_body and body == text_of(stored.get("body_html") or "")
    return {
        "body": (text or None) if is_stale or not body else body,
        "body_html": safe if text else None,
    }


def _line(text: str) -> str:
    """Returns a headline or a name without its markup. With more than emphasis, it quotes code."""
    if (read := without_markup(text)) == text or _CODE.search(text):
        return text
    return one_line(read) or text
