"""Publishes and updates articles. `editing` does so in somebody's name."""

from collections.abc import Mapping, Sequence
from typing import Any

from newsrec import clock
from newsrec.actions import copies
from newsrec.actions.outcome import Outcome
from newsrec.articles import corrections
from newsrec.articles.cards import excerpt_of
from newsrec.ingest.columns import ARTICLES
from newsrec.ingest.times import EARLIEST, LATEST
from newsrec.search import index
from newsrec.storage import articles
from newsrec.storage.log import numbers
from newsrec.storage.log.database import writing
from newsrec.storage.mongo import Document
from newsrec.text.document import text_of
from newsrec.text.sketch import sketch

_TIMES = [column.name for column in ARTICLES.columns if column.kind == "time"]


def publish(rows: Sequence[Mapping[str, Any]], shift: int | None = None) -> Outcome:
    """Set the fields that each row has, and leave its article's others. `None` clears a field.

    With a `shift`, the rows' times move by it. Of two rows for one article, the later wins.
    A new `correction` or `retraction` is what tells readers; no other change does.
    """
    latest = {row["id"]: row for row in rows}
    stored = articles.by_id(latest)
    now = clock.now()
    changes = changes_from(latest, stored, now, shift)
    if new := changes.keys() - stored.keys():
        with writing() as connection:
            for article_id, number in numbers.assign(connection, new).items():
                changes[article_id] |= {"number": number, "arrived_at": now}
    _mark_copies(changes, stored)
    _index(changes, stored)
    # Only now, since whoever reads the article until it is written gets the earlier version.
    written_at = clock.now()
    for article_id, changed in changes.items():
        changed |= corrections.new_notices(stored.get(article_id, {}), changed, written_at)
    articles.change(changes)
    return Outcome(len(new), len(changes) - len(new), len(rows) - len(changes))


def changes_from(
    rows: Mapping[str, Mapping[str, Any]],
    stored: Mapping[str, Document],
    now: int,
    shift: int | None = None,
) -> dict[str, Document]:
    """The fields that `publish` would change, for each article that has any. Nothing is written."""
    changes = {}
    for article_id, row in rows.items():
        document = stored.get(article_id, {})
        fields = _fields(row, document, shift, now)
        if changed := {name: new for name, new in fields.items() if document.get(name) != new}:
            changes[article_id] = changed
    return changes


def _mark_copies(changes: Mapping[str, Document], stored: Mapping[str, Document]) -> None:
    """Adds `copy_of` to the changes of each article whose text they change."""
    rewritten, ids = {}, {}
    for article_id, changed in changes.items():
        before = stored.get(article_id, {})
        after = before | changed
        (old_title, old_body), (title, body) = text_of(before), text_of(after)
        if body != old_body or (body and title != old_title):
            rewritten[after["number"]], ids[after["number"]] = sketch(title, body), article_id
    for number, copy_of in copies.regroup(rewritten).items():
        changes[ids[number]]["copy_of"] = copy_of


def _index(changes: Mapping[str, Document], stored: Mapping[str, Document]) -> None:
    """Makes changed text findable, and adds its `excerpt` to the changes."""
    reworded = []
    for article_id, changed in changes.items():
        if changed.keys() & {*index.SEARCHED, "access"}:
            reworded.append(stored.get(article_id, {}) | changed)
            changed["excerpt"] = excerpt_of(reworded[-1])
    index.put(reworded)


def _fields(row: Mapping[str, Any], document: Document, shift: int | None, now: int) -> Document:
    fields = {name: None if value == [] else value for name, value in row.items() if name != "id"}
    if times := [name for name in _TIMES if fields.get(name) is not None]:
        fields["moved_by"] = shift = _kept_shift(fields, document, times, shift)
        fields |= {name: _moved(row[name], shift or 0) for name in times}
    if fields.get("published_at") is None:
        fields["published_at"] = document.get("published_at", now)
    return fields | corrections.expiry(document, fields, now)


def _moved(time: int, shift: int) -> int:
    """The year 9999 often stands for never, and no later one can be written."""
    return min(max(time + shift, EARLIEST), LATEST)


def _kept_shift(
    fields: Document, document: Document, times: list[str], shift: int | None
) -> int | None:
    """A file that is imported again, as of the same time, mustn't move its articles again."""
    earlier = document.get("moved_by")
    if shift is None or earlier is None:
        return shift
    same = all(document.get(name) == _moved(fields[name], earlier) for name in times)
    return earlier if same else shift
