"""Refuses times that would have an article published only after it has expired."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple, cast

from newsrec.articles import holds
from newsrec.articles.changes import Row
from newsrec.base.errors import UserError
from newsrec.base.time import as_datetime
from newsrec.storage.mongo import Document
from newsrec_core.time import NEVER

_TAKEDOWNS = ("retraction", "withdrawn_at")


class Writer(Enum):
    """Who gave the times, which decides what is taken for a mistake."""

    EDITOR = auto()  # on the desk, by a form or an upload
    SOURCE = auto()  # a program, which knows nothing of editors' changes


class _Span(NamedTuple):
    start: int
    end: int


class NeverShown(UserError):
    """The error for rows whose articles no page would ever show. Nothing was written."""

    def __init__(self, causes: dict[str, str]) -> None:
        self.causes = causes  # by each row's own id, worded to follow `expires_at`
        self.cause = next(iter(causes.values()))
        super().__init__(f"The expiry {self.cause}.")


def faults(
    rows: Mapping[str, Row],
    stored: Mapping[str, Document],
    changes: Mapping[str, Document],
    now: int,
    writer: Writer,
) -> dict[str, str]:
    """Returns the cause, by its own id, for each row that would keep its article off all pages."""
    found = {}
    for article_id, changed in changes.items():
        before = stored.get(article_id, {})
        after = {name: value for name, value in (before | changed).items() if value is not None}
        old, new = _span(before, writer), _span(after, writer)
        if new.end > new.start or any(name in after.keys() - before.keys() for name in _TAKEDOWNS):
            continue
        if _is_mistake(rows[article_id], old, new, now, writer):
            end, start = _spelled(new.end), _spelled(new.start)
            found[rows[article_id]["id"]] = f"({end}) must be after it is published ({start})"
    return found


def _is_mistake(row: Row, old: _Span, new: _Span, now: int, writer: Writer) -> bool:
    """Says whether an expiry before publication is an error, and not a way to end an article."""
    is_moved = new.start != old.start and row.get("published_at") is not None
    if "guid" in row:  # a CMS's post, which knows of no expiry
        return False
    if writer is Writer.EDITOR:
        is_new = old.start == -NEVER
        return is_new or is_moved or (new.end != old.end and new.end > now)
    # An archive or an export holds articles that have expired.
    says_it_is_over = row.get("expires_at") is not None and new.end <= now
    return is_moved and new.start > now and not says_it_is_over


def _span(document: Document, writer: Writer) -> _Span:
    """Returns an article's times as the writer knows them: a source's are the last that it gave."""
    times = {name: holds.given_value(document, name) for name in ("published_at", "expires_at")}
    if writer is Writer.SOURCE:
        times |= document.get("held", {})
    start, end = (cast(int | None, times[name]) for name in ("published_at", "expires_at"))
    return _Span(-NEVER if start is None else start, NEVER if end is None else end)


def _spelled(time: int) -> str:
    return f"{as_datetime(time):%Y-%m-%d %H:%M %Z}"
