"""Notes the changes to an article that decide whether, and to whom, it may be shown."""

from collections.abc import Mapping

from newsrec.articles import holds
from newsrec.journal.entries import Kind, add, entry
from newsrec.storage.mongo import Document
from newsrec_core.time import NEVER

# Every entry has these fields. The title and the URL stand in for an article that a backup lacks.
_ALWAYS = ("title", "url", "published_at", "expires_at", "correction", *holds.PROTECTING)
# What the store keeps beside them.
BOOKKEEPING = ("would_expire_at", "unpublished", "notices", "brought_by", "shared_with")


def note(stored: Mapping[str, Document], changes: Mapping[str, Document], now: int) -> None:
    """Notes those of these changes that a restore must not undo.

    Call it before they are written: a second try after a crash would find nothing changed.
    """
    new = []
    for article_id in changes.keys() & stored.keys():
        before = stored[article_id]
        after = {n: v for n, v in (before | changes[article_id]).items() if v is not None}
        if _visibility(before, now) != _visibility(after, now):
            names = holds.NAMES if _needs_its_text(before, after, now) else _ALWAYS
            details = {
                "fields": {name: after.get(name) for name in (*names, *BOOKKEEPING)},
                "held": {n: value for n, value in after.get("held", {}).items() if n in names},
                "former_ids": after.get("former_ids", []),
            }
            new.append(entry(Kind.ARTICLE, article_id, details))
    add(*new)


def is_down(document: Document, now: int) -> bool:
    """Says whether an article is withdrawn, retracted, expired or not published yet."""
    is_current = document["published_at"] <= now < (document.get("expires_at") or NEVER)
    return document.get("withdrawn_at") is not None or not is_current


def _visibility(document: Document, now: int) -> Document:
    """Returns all that decides whether and when an article is shown, and with what notice."""
    return {
        **{name: document.get(name) for name in ("expires_at", "retraction", "correction")},
        **{name: document.get(name) for name in ("editions", "notices")},
        "embargo": max(document["published_at"], now),
        "is_withdrawn": "withdrawn_at" in document,
        "is_walled": document.get("access") == "paywall",
        "held": set(holds.PROTECTING).intersection(document.get("held", ())),
    }


def _needs_its_text(before: Document, after: Document, now: int) -> bool:
    """Says whether an article was put back or corrected, so that its old text must not return."""
    is_corrected = after.get("correction") not in (None, before.get("correction"))
    return is_corrected or (is_down(before, now) and not is_down(after, now))
