"""Indexes an imported archive for search and copies, the newest articles first."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from time import monotonic

from newsrec.articles import indexing
from newsrec.articles.search.postings import BLOCK
from newsrec.base.parts import in_parts
from newsrec.storage import articles
from newsrec.storage.lease import Lease

TURN_SECONDS = 55
SMALL_ARCHIVE, NEWEST = 5000, 500

_IMPORTING = "importing_articles"
_WAITING = {"unindexed": {"$exists": True}}


def size() -> int:
    return articles.collection().count_documents(_WAITING)


def left_for_now() -> AbstractContextManager[object]:
    """Keeps the job from taking the processor from an import, while the context lasts."""
    return Lease(_IMPORTING).taken(wait=False)


def settle_after_import() -> bool:
    """Indexes a small archive, or the newest of a large one. Returns whether that was all."""
    _index(sorted(_newest(SMALL_ARCHIVE if size() <= SMALL_ARCHIVE else NEWEST)))
    return not size()


def catch_up(time: int) -> str:
    """Indexes whole blocks, which is far quicker, each time the one with the newest article."""
    deadline, importing = monotonic() + TURN_SECONDS, Lease(_IMPORTING)
    while monotonic() < deadline and not importing.is_held() and (newest := _newest(1)):
        start = newest[0] // BLOCK * BLOCK
        _index(range(start, start + BLOCK))
    return f"Articles that wait to be indexed: {size():,}"


def _newest(most: int) -> list[int]:
    found = articles.collection().find(_WAITING, ["number"], sort=[("unindexed", -1)], limit=most)
    return [each["number"] for each in found]


def _index(numbers: Iterable[int]) -> None:
    for part in in_parts(numbers, BLOCK):
        documents = [each for each in articles.having("number", part) if "unindexed" in each]
        indexing.redo(documents)
        # One that was edited meanwhile may have been indexed as it was, so it waits for another go.
        articles.mark_indexed(documents)
