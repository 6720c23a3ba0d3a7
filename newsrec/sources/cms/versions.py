"""Compares a post's row with its stored article, since one post comes by several ways.

An export, an API and a hook spell the same text differently, and any of them may be out of date.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from newsrec.articles import holds, identity
from newsrec.base import clock
from newsrec.sources.cms.posts import Fallback
from newsrec.storage.mongo import Document
from newsrec.text.plain_text import from_html
from newsrec_core.time import HOUR

# WordPress renders quotes, dashes and dots its own way, and 2x4 as 2×4.
_TYPOGRAPHY = re.compile(r"[\W_]+|(?<=\d)x(?=\d)")


class Compared(NamedTuple):
    rows: list[Document]  # to publish
    outdated: list[Document]  # a later version of each is stored
    untitled: list[Document]  # each would make an article without a title


def compared(rows: Sequence[Document]) -> Compared:
    """Sorts rows by what is stored. One of the stored version loses what says nothing new."""
    result = Compared([], [], [])
    for row, document in zip(rows, _stored(rows), strict=True):
        time, stored_time = row.get("updated_at"), _time_of(document, row)
        # The stored summary may then hold words that are no longer for everyone.
        is_newly_walled = row.get("access") == "paywall" != document.get("access")
        if not document and "title" not in row and row.get("status") != "unpublished":
            result.untitled.append(row)
        elif time and stored_time and time < stored_time:
            result.outdated.append(row)
        elif time and time == stored_time and not is_newly_walled:
            result.rows.append({n: v for n, v in row.items() if not _is_known(n, v, document)})
        else:
            result.rows.append(row)
    return result


def _stored(rows: Sequence[Document]) -> list[Document]:
    ids, stored = identity.place(rows, clock.now())
    return [holds.source_version(stored.get(article_id, {})) for article_id in ids]


def _time_of(document: Document, row: Document) -> int | None:
    """Returns when the CMS last changed the stored post, if the article came from the CMS."""
    if document.get("guid") != row.get("guid") or not document.get("updated_at"):
        return None
    time: int = document["updated_at"] - (document.get("moved_by") or 0)
    # A time that is far ahead is a mistake, and would shut out every change until then.
    return time if time < clock.now() + HOUR else None


def _is_known(name: str, value: object, document: Document) -> bool:
    """Says whether the article already has this value, in another spelling, or a better one."""
    stored = document.get(name)
    if not isinstance(value, str) or not isinstance(stored, str):
        return False
    if isinstance(value, Fallback):
        return True
    if name == "title":
        return _letters(value) == _letters(stored)
    if name == "summary":  # themes cut it at different lengths
        ours, theirs = _letters(stored), _letters(value)
        return ours.startswith(theirs) or theirs.startswith(ours)
    if name == "body_html" and value.count('href="http') <= stored.count('href="http'):
        return value == stored or _letters(from_html(value)) == _letters(from_html(stored))
    return False


def _letters(text: str) -> str:
    return _TYPOGRAPHY.sub("", text)
