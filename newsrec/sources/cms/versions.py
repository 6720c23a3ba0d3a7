"""Compares a post's row with its stored article, since one post comes by several ways.

An export, an API and a hook spell the same text differently, and any of them may be out of date.
"""

import html
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from newsrec.articles import holds, identity
from newsrec.base import clock
from newsrec.sources.cms.posts import Fallback
from newsrec.storage.mongo import Document
from newsrec.text.safe_html import sanitised
from newsrec_core.time import HOUR

# WordPress renders quotes, dashes and dots its own way, and 2x4 as 2×4.
_QUOTES_AND_SPACES = re.compile(r"""[\s"'`‘’‚“”„«»‹›′″「」『』]+""")
_DASHES = re.compile("[-–—]+")
_TAG = re.compile("<[^<>]*>")


class Compared(NamedTuple):
    rows: list[Document]  # to publish
    outdated: list[Document]  # a later version of each is stored
    untitled: list[Document]  # each would make an article without a title


def compared(rows: Sequence[Document], bound: Collection[str] = ()) -> Compared:
    """Sorts rows by what is stored. One of the stored version loses what says nothing new."""
    result = Compared([], [], [])
    for row, document in zip(rows, _stored(rows, bound), strict=True):
        time, stored_time = row.get("updated_at"), _time_of(document, row)
        # The stored summary may then hold words that are no longer for everyone.
        is_newly_walled = row.get("access") == "paywall" != document.get("access")
        if not document and "title" not in row and row.get("status") != "unpublished":
            result.untitled.append(row)
        elif time and stored_time and time < stored_time:
            result.outdated.append(row)
        elif row.get("status") == "scheduled" and not _has_gone_live(row, document):
            # It may yet be put off or dropped, and nothing would tell us.
            result.rows.append(row | {"status": "unpublished"})
        elif not document or is_newly_walled or (time and time != stored_time):
            result.rows.append(row)
        else:
            is_known = _is_no_better if time else _is_respelled
            news = {n: v for n, v in row.items() if not is_known(n, v, document.get(n))}
            result.rows.append(news)
    return result


def _stored(rows: Sequence[Document], bound: Collection[str]) -> list[Document]:
    ids, stored = identity.place(rows, clock.now(), bound)
    return [holds.source_version(stored.get(article_id, {})) for article_id in ids]


def _has_gone_live(scheduled: Document, document: Document) -> bool:
    """Says whether a post has come out since it was scheduled, which isn't timed as a change."""
    if not document or document.get("withdrawn_at"):
        return False
    published_at = document["published_at"] - (document.get("moved_by") or 0)
    return bool(published_at == scheduled.get("published_at"))


def _time_of(document: Document, row: Document) -> int | None:
    """Returns when the CMS last changed the stored post, if the article came from the CMS."""
    if document.get("guid") != row.get("guid") or not document.get("updated_at"):
        return None
    time: int = document["updated_at"] - (document.get("moved_by") or 0)
    # A time that is far ahead is a mistake, and would shut out every change until then.
    return time if time < clock.now() + HOUR else None


def _is_no_better(name: str, value: object, stored: object) -> bool:
    """Says whether a value adds nothing to the one that is stored of the post's same version."""
    if name == "summary" and isinstance(value, str) and isinstance(stored, str):
        ours, theirs = _spelling(stored), _spelling(value)
        if ours.startswith(theirs) or theirs.startswith(ours):  # themes cut it where they like
            return True
    return (isinstance(value, Fallback) and bool(stored)) or _is_respelled(name, value, stored)


def _is_respelled(name: str, value: object, stored: object) -> bool:
    """Says whether a text differs from the stored one at most in typography and markup."""
    if not isinstance(value, str) or not isinstance(stored, str):
        return False
    if name == "body_html":
        if (safe := sanitised(value)) == stored:
            return True
        has_new_links = safe.count("href=") > stored.count("href=")
        return not has_new_links and _words(safe) == _words(stored)
    return name in ("title", "summary") and _spelling(value) == _spelling(stored)


def _words(safe_html: str) -> str:
    return _spelling(html.unescape(_TAG.sub("", safe_html)))


def _spelling(text: str) -> str:
    text = _DASHES.sub("-", _QUOTES_AND_SPACES.sub("", text))
    return text.replace("…", "...").replace("×", "x")
