"""Corrections and retractions: what an editor says was wrong with an article.

An article's `correction` and `retraction` hold the latest note. Its `notices` keep every one,
with the time, so a correction that a later write leaves out isn't unsaid, nor said twice. One that
was taken back stays there too, as `reworded` or with its `removed_at`, so that no source says it
again. One that was reworded and told again has the time of its first words in `first_at`.
"""

from hashlib import blake2b
from typing import Literal, NamedTuple, get_args

from newsrec.models import ShownNotice
from newsrec.storage import reader_cache
from newsrec.storage.mongo import Document
from newsrec_core.article import Article

Kind = Literal["correction", "retraction"]

KEPT = 50


class Notice(NamedTuple):
    kind: Kind | Literal["removal"]  # which tells that an earlier notice was taken back
    note: str
    time: int

    @property
    def key(self) -> str:
        """A short name for these very words."""
        return blake2b(f"{self.kind} {self.note}".encode(), digest_size=6).hexdigest()


def notices_of(document: Document) -> list[Notice]:
    """Returns the notices that stand on an article, oldest first."""
    standing = (each for each in document.get("notices", ()) if _stands(each, document))
    return [Notice(each["kind"], each["note"], each["time"]) for each in standing]


def last_news(document: Document) -> int:
    """Returns when a notice was last given or removed, or 0."""
    removals = (each.get("removed_at", 0) for each in document.get("notices", ()))
    return max([0, *removals, *(notice.time for notice in notices_of(document))])


def news_for(document: Document, first_read: int, told: int) -> list[Notice]:
    """Returns what a reader is due, given their first read and the time they were `told` up to."""
    since = max(first_read, told + 1)
    removals = [
        each["removed_at"]
        for each in document.get("notices", ())
        # They saw it if they were told of it, or read the article while it stood.
        if each.get("removed_at", 0) >= since and max(first_read, told) >= _first_at(each)
    ]
    removal = [Notice("removal", "", max(removals))] if removals else []
    return removal + [notice for notice in notices_of(document) if notice.time >= since]


def has_page(article: Article, retracted: bool, now: int) -> bool:
    """Says whether the app shows the article's page. A retracted one keeps it, for the notice."""
    if retracted:
        return article.published_at <= now and not article.withdrawn
    return article.stands_at(now)


def new_notices(before: Document, changed: Document, now: int) -> Document:
    """Returns the `notices` field after these changes, or no field if they leave it as it is."""
    if "notices" in changed:
        return {}
    said = {notice[:2] for notice in notices_of(before)}
    # A new retraction takes the earlier one's place.
    earlier = {
        each["kind"]: {"first_at": _first_at(each)}
        for each in before.get("notices", ())
        if each["kind"] == "retraction" and _stands(each, before)
    }
    new = [
        {"kind": kind, "note": note, "time": now, **earlier.get(kind, {})}
        for kind in get_args(Kind)
        if (note := changed.get(kind)) and (kind, note) not in said
    ]
    if "retraction" in before and (before | changed)["retraction"] is None:
        kept = _marked(before, "retraction", before["retraction"], {"removed_at": now})
    elif new:
        kept = before.get("notices", [])
    else:
        return {}
    return {"notices": _with(kept, new)}


def amended(
    document: Document, notice: Notice, note: str | None, now: int, tell_again: bool = False
) -> Document:
    """Returns the fields to write to give a standing notice another `note`, or to remove it."""
    mark: Document = {"reworded": True} if note else {"removed_at": now}
    notices = _marked(document, notice.kind, notice.note, mark)
    if note:
        first_at = next(_first_at(e) for e in notices if (e["kind"], e["note"]) == notice[:2])
        new = {"kind": notice.kind, "note": note, "time": now if tell_again else notice.time}
        notices = _with(notices, [new | {"first_at": first_at}])
    if notice.kind == "retraction":
        return {"notices": notices, "retraction": note}
    standing = (n.note for n in notices_of({"notices": notices})[::-1])
    return {"notices": notices, "correction": next(standing, None)}


def cleared(document: Document, fields: Document, now: int) -> Document:
    """Returns the fields that remove an article's correction, if an editor has emptied it."""
    if "notices" not in fields and fields.get("correction", True) is None:
        for notice in notices_of(document):
            if notice[:2] == ("correction", document.get("correction")):
                return amended(document, notice, None, now)
    return {}


def is_taken_back(document: Document, note: object) -> bool:
    """Says whether an editor has removed or reworded a correction with these words."""
    corrections = (each for each in document.get("notices", ()) if each["kind"] == "correction")
    return any(each["note"] == note and not _stands(each, document) for each in corrections)


def of_both(document: Document, twin: Document) -> list[Document]:
    """Returns the `notices` of two twins. One that was taken back from either stays so."""
    both = [each for article in (document, twin) for each in article.get("notices", ())]
    marked_last = sorted(both, key=_is_marked)
    return _with([], list({(each["kind"], each["note"]): each for each in marked_last}.values()))


def claim_notice(reader_id: str, article: int, corrected_at: int) -> bool:
    """Notes that a notice is shown, and returns True to just one of any overlapping pages."""
    _, is_first = ShownNotice.objects.get_or_create(
        reader_id=reader_id, article=article, corrected_at=corrected_at
    )
    reader_cache.forget([reader_id])
    return is_first


def expiry(before: Document, fields: Document, now: int) -> Document:
    """Returns the expiry fields to write when an article is, or has been, retracted.

    A retracted article has expired, which takes it off every list but leaves its page. The expiry
    that it was given waits in `would_expire_at`, in case the retraction is lifted.
    """
    was, is_now = before.get("retraction"), (before | fields).get("retraction")
    if not was and not is_now:
        return {}
    given = fields.get("expires_at", before.get("expires_at"))
    if was and given == before["expires_at"]:  # left alone, or read and then sent back
        given = before.get("would_expire_at")
    if not is_now:
        return {"expires_at": given, "would_expire_at": None}
    ended = before["expires_at"] if was else now
    return {"expires_at": min(ended, given or ended), "would_expire_at": given}


def _stands(stored: Document, document: Document) -> bool:
    is_current = stored["kind"] == "correction" or stored["note"] == document.get("retraction")
    return is_current and not _is_marked(stored)


def _is_marked(stored: Document) -> bool:
    return "removed_at" in stored or "reworded" in stored


def _first_at(stored: Document) -> int:
    return int(stored.get("first_at") or stored["time"])


def _marked(document: Document, kind: str, note: str, mark: Document) -> list[Document]:
    return [
        each | mark if (each["kind"], each["note"]) == (kind, note) else each
        for each in document.get("notices", ())
    ]


def _with(notices: list[Document], new: list[Document]) -> list[Document]:
    """Returns the notices and the new ones, which replace any with the same words, in order."""
    words = {(each["kind"], each["note"]) for each in new}
    others = [each for each in notices if (each["kind"], each["note"]) not in words]
    return sorted(others + new, key=lambda each: each["time"])[-KEPT:]
