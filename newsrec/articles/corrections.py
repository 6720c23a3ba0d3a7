"""Corrections and retractions: what an editor says was wrong with an article.

An article's `correction` and `retraction` hold the latest note. Its `notices` keep every one,
with the time, so a correction that a later write leaves out isn't unsaid, nor said twice.
"""

from typing import Literal, NamedTuple, get_args

from newsrec.models import ShownNotice
from newsrec.storage.mongo import Document
from newsrec_core.article import Article

Kind = Literal["correction", "retraction"]

KEPT = 50


class Notice(NamedTuple):
    kind: Kind
    note: str
    time: int


def notices_of(document: Document) -> list[Notice]:
    """Returns an article's notices, oldest first, less any retraction since lifted or reworded."""
    notices = (Notice(**fields) for fields in document.get("notices", ()))
    return [n for n in notices if n.kind == "correction" or n.note == document.get("retraction")]


def has_page(article: Article, retracted: bool, now: int) -> bool:
    """Says whether the app shows the article's page. A retracted one keeps it, for the notice."""
    if retracted:
        return article.published_at <= now and not article.withdrawn
    return article.stands_at(now)


def new_notices(before: Document, changed: Document, now: int) -> Document:
    """Returns the `notices` field after these changes, or no field if they add no notice."""
    notices = notices_of(before)
    said = {(notice.kind, notice.note) for notice in notices}
    new = [
        Notice(kind, note, now)
        for kind in get_args(Kind)
        if (note := changed.get(kind)) and (kind, note) not in said
    ]
    return {"notices": [notice._asdict() for notice in (notices + new)[-KEPT:]]} if new else {}


def claim_notice(reader_id: str, article: int, corrected_at: int) -> bool:
    """Notes that a notice is shown, and returns True to just one of any overlapping pages."""
    return ShownNotice.objects.get_or_create(
        reader_id=reader_id, article=article, corrected_at=corrected_at
    )[1]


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
