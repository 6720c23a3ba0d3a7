"""Indexes an imported archive for search and copies, the newest articles first."""

from time import monotonic

from newsrec.articles import indexing
from newsrec.base.parts import in_parts
from newsrec.storage import articles

AT_ONCE = 200  # so that an article published meanwhile waits little for the lease on copies
TURN_SECONDS = 55
# An import indexes this many before it ends. Of more, it leaves all but the newest to the job.
SMALL_ARCHIVE, NEWEST = 5000, 1000

_WAITING = {"unindexed": {"$exists": True}}


def size() -> int:
    return articles.collection().count_documents(_WAITING)


def settle_after_import() -> None:
    _index_newest(SMALL_ARCHIVE if size() <= SMALL_ARCHIVE else NEWEST)


def catch_up(time: int) -> str:
    deadline, done = monotonic() + TURN_SECONDS, 0
    while monotonic() < deadline and (count := _index_newest(NEWEST)):
        done += count
    return f"Articles indexed: {done:,}. Still waiting: {size():,}"


def _index_newest(most: int) -> int:
    """Indexes so many in order of arrival, since a set of copies is named after its first."""
    newest = articles.collection().find(_WAITING, ["number"], sort=[("unindexed", -1)], limit=most)
    numbers = sorted(each["number"] for each in newest)
    for part in in_parts(numbers, AT_ONCE):
        documents = [each for each in articles.having("number", part) if "unindexed" in each]
        indexing.redo(documents)
        # One that was edited meanwhile may have been indexed as it was, so it waits for another go.
        articles.mark_indexed(documents)
    return len(numbers)
