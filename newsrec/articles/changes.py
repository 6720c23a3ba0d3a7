"""Works out what a row from any source changes in a stored article, and writes nothing."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

from newsrec.articles import corrections, holds, markup, sharing
from newsrec.articles.fields import ARTICLES
from newsrec.articles.links import comparable
from newsrec.base import picture_addresses
from newsrec.base.time import EARLIEST, LATEST
from newsrec.storage.mongo import Document
from newsrec_core.time import DAY

Row = Mapping[str, Any]

_TIMES = [column.name for column in ARTICLES.columns if column.kind == "time"]
_BLANK = {name: None for name in holds.NAMES if name not in holds.PROTECTING}


class Mode(Enum):
    """The kind of write: who makes it, and what becomes of the fields that its row leaves out."""

    UPDATE = auto()  # by a source; they stay
    REPLACE = auto()  # by a source; they are cleared, except `holds.PROTECTING`
    EDIT = auto()  # by an editor; they stay, and the row's own are held
    LET_GO = auto()  # by an editor; the row only names fields that are to be held no longer


def changes_from(
    rows: Mapping[str, Row],
    stored: Mapping[str, Document],
    now: int,
    shift: int | None = None,
    mode: Mode = Mode.UPDATE,
) -> dict[str, Document]:
    """Returns the fields that would change, keyed by the id of each article that has any."""
    changes = {}
    for article_id, row in rows.items():
        document = stored.get(article_id, {})
        fields = _fields(row, document, now, shift, mode)
        if not document:
            if not fields.get("title"):
                continue
            fields.setdefault("published_at", now)
        if "url" in fields:
            fields["canonical_url"] = comparable(fields["url"])
        fields |= corrections.expiry(document, fields, now) | _early_update(document, fields, now)
        if changed := {name: new for name, new in fields.items() if document.get(name) != new}:
            changes[article_id] = changed
    return changes


def _fields(row: Row, document: Document, now: int, shift: int | None, mode: Mode) -> Document:
    given = {name: None if value == [] else value for name, value in row.items() if name != "id"}
    if "guid" in row:
        given["post_id"] = row["id"]
    if mode is Mode.LET_GO:
        return holds.let_go(document, given)
    if given.get("image_url"):
        given["image_url"] = picture_addresses.as_stored(given["image_url"])
    if mode is Mode.REPLACE:
        given = _BLANK | given
    if given.get("published_at") is None:
        given.pop("published_at", None)
    if mode is Mode.EDIT:
        return _edited(document, given | corrections.cleared(document, given, now))
    if corrections.is_taken_back(document, given.get("correction")):
        del given["correction"]
    status, source = given.pop("status", None), holds.source_version(document)
    given |= markup.bodies(given, source) | sharing.kept(given, source)
    given |= _moved_by(given, _kept_shift(given, source, shift))
    if status == "unpublished" or (status == "scheduled" and not _waits(given, source, now)):
        return _unpublished(document, given, now) if document else {}
    lifts = mode is Mode.REPLACE or bool(status and document.get("unpublished"))
    if lifts or "withdrawn_at" in given:
        given["unpublished"] = None
    return holds.from_source(document, given, lifts)


def _edited(document: Document, given: Document) -> Document:
    """Returns the fields to write for an editor's. A correction that is taken back isn't kept."""
    notices = {"notices": given.pop("notices")} if "notices" in given else {}
    fields = holds.from_editor(document, given | markup.bodies(given, document)) | notices
    if corrections.is_taken_back(notices, (fields["held"] or {}).get("correction")):
        fields["held"]["correction"] = None
    return fields


def _early_update(document: Document, fields: Document, now: int) -> Document:
    """Returns the arrival of a new `updated_at` that is ahead, as a clock or a zone may be."""
    if "updated_at" not in fields or fields["updated_at"] == document.get("updated_at"):
        return {}
    is_ahead = now < (fields["updated_at"] or 0) <= now + DAY
    return {"update_arrived_at": now if is_ahead else None}


def lacking(given: Document, document: Document) -> Document:
    """Returns those of a row's fields that no source has given the article yet."""
    source = holds.source_version(document)
    known = {"status", *(name for name, lead in holds.GOES_WITH.items() if source.get(lead))}
    known |= {name for name, value in source.items() if value is not None}
    return {name: value for name, value in given.items() if name not in known}


def _waits(given: Document, source: Document, now: int) -> bool:
    """Says whether a scheduled article's time is still to come, or is the one already stored."""
    time = given.get("published_at")
    return time is not None and (time > now or time == source.get("published_at"))


def _unpublished(document: Document, given: Document, now: int) -> Document:
    """Returns the fields that withdraw an article its source unpublished, without its new text."""
    if holds.source_version(document).get("withdrawn_at") is not None:
        # If it was withdrawn as its page had gone, that page's return no longer restores it.
        return {"unpublished": True} if document.get("unpublished") else {}
    # By these, an export from before the withdrawal is known to be out of date.
    version = {name: given[name] for name in ("guid", "post_id", "updated_at") if given.get(name)}
    return holds.from_source(document, version | {"withdrawn_at": now, "unpublished": True}, False)


def _moved_by(given: Document, shift: int | None) -> Document:
    """Returns the row's shifted times, and the shift as `moved_by` if the row has any times."""
    times = {name: _moved(given[name], shift or 0) for name in _times_in(given)}
    return times | {"moved_by": shift} if times else {}


def _moved(time: int, shift: int) -> int:
    """Shifts a time, but never past the year 9999, which often stands for never."""
    return min(max(time + shift, EARLIEST), LATEST)


def _kept_shift(given: Document, source: Document, shift: int | None) -> int | None:
    """Returns the shift to apply: the earlier one, if the same times were imported before."""
    earlier: int | None = source.get("moved_by")
    if shift is None or earlier is None:
        return shift
    same = all(source.get(name) == _moved(given[name], earlier) for name in _times_in(given))
    return earlier if same else shift


def _times_in(given: Document) -> list[str]:
    return [name for name in _TIMES if given.get(name) is not None]
