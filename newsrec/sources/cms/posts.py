"""Reads values out of a CMS's post, which plug-ins may have given any shape, and makes its row."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from newsrec.articles.fields import ARTICLES
from newsrec.files.columns import LIST_ITEM_LENGTH
from newsrec.sources.feeds.rows import MADE_TITLE_LENGTH, SUMMARY_LENGTH, cleaned, time_of
from newsrec.storage.mongo import Document
from newsrec.text.plain_text import one_line, shortened
from newsrec_core.time import SECOND

Post = Mapping[str, Any]
Told = dict[str, str | list[str]]  # the fields that a post tells of; an empty one is to be cleared

REMEMBERED_NAMES = 4096  # an archive's posts have the same few sections, tags and authors

_NAMES = {"category", "author", "publisher", "language", "access"}
_LONGEST_HTML = ARTICLES["body_html"].max_length or 0
_MOST_TAGS = ARTICLES["tags"].max_length


class BadPost(ValueError):
    """The error for a post that no row can be made of. Its cause reads on from "the post"."""


class Fallback(str):
    """A value that stands in for one that the post doesn't tell, and that another way in may.

    `versions.compared` doesn't let it replace what is stored of the same version of the post.
    """


def value_at(value: object, *path: str | int) -> object:
    """Returns what these keys and indexes lead to, or None if they lead nowhere."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def text_at(value: object, *path: str | int) -> str:
    """Returns the text or the whole number at this path as text, and "" for anything else."""
    found = value_at(value, *path)
    return found if isinstance(found, str) else str(found) if type(found) is int else ""


def list_at(value: object, *path: str | int) -> list[Any]:
    """Returns the list at this path. PHP writes a list with gaps in its indexes as an object."""
    found = value_at(value, *path)
    if isinstance(found, dict):
        return list(found.values())
    return found if isinstance(found, list) else []


def identity(post_id: str, guid: str) -> Document:
    """Returns the fields by which a post's article is found."""
    if not (row := cleaned(id=post_id)):
        raise BadPost("has no id")
    return row | ({"guid": one_line(guid)} if guid.strip() and guid.isprintable() else {})


def time_in(spelling: str, zone: str = "UTC") -> int | None:
    """Returns a time to the second, since a CMS's database keeps no more than its hooks send."""
    time = time_of([spelling], zone) if spelling else None
    return time and time - time % SECOND


def labels(names: Iterable[str]) -> list[str]:
    """Returns plain names as the items of a list: each once, and none too long."""
    cut = (shortened(name, LIST_ITEM_LENGTH) for name in names)
    return list(dict.fromkeys(filter(None, cut)))[:_MOST_TAGS]


def fields_of(told: Told, **times: int | None) -> Document:
    """Returns the columns for what a post tells. An untitled post is named by its first words."""
    summary = str(told.get("summary", ""))
    if summary:
        told["summary"] = shortened(summary, SUMMARY_LENGTH)
    if told.get("title") == "":
        told["title"] = shortened(summary, MADE_TITLE_LENGTH)
    fields: Document = {}
    for name, value in told.items():
        if not value:
            fields |= {} if name == "title" else {name: None}
        elif name == "tags":
            fields[name] = value
        elif name == "body_html":  # which `publish` sanitises
            fields[name] = value if len(value) <= _LONGEST_HTML else value[:_LONGEST_HTML]
        elif kept := (_cleaned_name if name in _NAMES else _cleaned)(name, str(value)):
            fields[name] = Fallback(kept) if isinstance(value, Fallback) else kept
    return fields | {name: time for name, time in times.items() if time}


def _cleaned(name: str, value: str) -> object:
    return cleaned(**{name: value}).get(name)


_cleaned_name = lru_cache(REMEMBERED_NAMES)(_cleaned)
