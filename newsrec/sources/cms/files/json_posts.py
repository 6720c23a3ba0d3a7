"""Finds the posts in a JSON file of WordPress's or Ghost's, and reads it as a stream."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, Literal, NamedTuple

import ijson

from newsrec.base.errors import UserError
from newsrec.sources.cms.files import ghost_export
from newsrec.sources.cms.files.spool import Spool
from newsrec.sources.cms.files.text import PHP_WARNING

Event = tuple[str, str, Any]  # ijson's: a path such as `posts.item.id`, a kind and a value

_HINT = re.compile(r'"(?:rendered|raw|exported_on|db|slug|uuid)"\s*:')
_WORDPRESS_PLACES = ("item", "", "body.item", "body")  # the last two are from `_envelope`
_WORDPRESS_KEYS = {"title.rendered", "title.raw", "guid.rendered", "content.protected"}
_GHOST_PLACES = ("posts.item", "pages.item", "item", "")
_GHOST_KEYS = {"mobiledoc", "lexical", "comment_id", "feature_image", "custom_excerpt", "html"}
_GHOST_ID = re.compile("[0-9a-f]{24}")
_EXPORT_PLACES = ("db.item.", "db.", "")
# A file with one of these was made for `import articles`, whatever it was made from.
_OUR_KEYS = {"body", "body_html", "summary", "category", "image_url"}


class Shape(NamedTuple):
    kind: Literal["WordPress answer", "Ghost answer", "Ghost export"]
    place: str  # the path of its posts


def shape_of(start: str) -> Shape | None:
    """Returns the shape of a file that starts with this text, or None if it is no CMS's."""
    if not _HINT.search(start):
        return None
    seen = _first_values(start)
    for place in _EXPORT_PLACES:
        posts = f"{place}data.posts.item"
        if f"{place}meta.exported_on" in seen or _has_ghosts_keys(_within(seen, posts)):
            return Shape("Ghost export", posts)
    for place in _WORDPRESS_PLACES:
        if _within(seen, place).keys() & _WORDPRESS_KEYS:
            return Shape("WordPress answer", place)
    for place in _GHOST_PLACES:
        post = _within(seen, place)
        if _GHOST_ID.fullmatch(str(post.get("id"))) and _has_ghosts_keys(post):
            return Shape("Ghost answer", place)
    return None


def spool_json(pieces: Iterator[str], shape: Shape, spool: Spool) -> None:
    """Spools the posts, each with its number, and any tables. Several answers may follow on."""
    tables = {}
    if shape.kind == "Ghost export":
        data = shape.place.removesuffix("posts.item")
        tables = {f"{data}{table}.item": table for table in ghost_export.KEYS}
    try:
        for path, kind, _ in (events := _events(pieces)):
            if kind == "start_map" and path in tables:
                ghost_export.spool_row(tables[path], _object(events), spool)
            elif kind == "start_map" and path == shape.place:
                post = _object(events) | ({"type": "page"} if path == "pages.item" else {})
                spool.add_post(spool.count + 1, post)
    except (ijson.JSONError, RecursionError):
        raise UserError(
            f"this {shape.kind} is cut short or is not valid JSON after post "
            f"{spool.count:,}, so nothing was imported. Download it again."
        ) from None


def _has_ghosts_keys(post: dict[str, object]) -> bool:
    keys = post.keys()
    return bool(keys & {"slug", "uuid"} and keys & _GHOST_KEYS and not keys & _OUR_KEYS)


def _events(pieces: Iterator[str]) -> Iterator[Event]:
    start = next(pieces)
    while warning := PHP_WARNING.match(start) or PHP_WARNING.match(start.lstrip()):
        start = warning.string[warning.end() :]
    encoded = (piece.encode() for piece in chain([start], pieces) if piece)
    events: Iterator[Event] = ijson.parse(ijson.from_iter(encoded), multiple_values=True)
    return events


def _first_values(start: str) -> dict[str, object]:
    """Returns the paths in the start of a file, up to the end of its first post or row."""
    seen: dict[str, object] = {}
    with suppress(ijson.JSONError, UnicodeError):
        for path, kind, value in _events(iter([start])):
            if kind == "map_key":
                seen.setdefault(f"{path}.{value}".removeprefix("."), None)
            elif kind == "string":
                seen[path] = value
            elif kind == "end_map" and path in (*_GHOST_PLACES, *_WORDPRESS_PLACES):
                break
    return seen


def _within(seen: dict[str, object], place: str) -> dict[str, object]:
    start = place and f"{place}."
    return {path[len(start) :]: value for path, value in seen.items() if path.startswith(start)}


def _object(events: Iterator[Event]) -> dict[str, Any]:
    """Returns the object that has just begun. This is several times as fast as ijson's builder."""
    built = {}
    for _, kind, key in events:
        if kind == "end_map":
            break
        _, kind, value = next(events)
        built[key] = _BUILDERS[kind](events) if kind in _BUILDERS else value
    return built


def _list(events: Iterator[Event]) -> list[Any]:
    built = []
    for _, kind, value in events:
        if kind == "end_array":
            break
        built.append(_BUILDERS[kind](events) if kind in _BUILDERS else value)
    return built


_BUILDERS = {"start_map": _object, "start_array": _list}
