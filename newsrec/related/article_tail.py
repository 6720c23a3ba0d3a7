"""Follows MongoDB for which articles are recent, and which have changed since their analysis."""

from datetime import datetime
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.text.arrays import Mask
from newsrec_core.time import NEVER

# A small or quiet site's archive is worth relating, however old it is.
ALWAYS_RECENT = 5000
_FIELDS = ("number", "version", "copy_of", "published_at", "expires_at", "withdrawn_at")


class Entry(NamedTuple):
    published_at: int
    number: int
    ends_at: int
    edition: tuple[int, int]  # the version and the copy set: what the index depends on
    # How many articles it was analysed among; 0 if it has changed since.
    analysed_among: int

    @classmethod
    def of(cls, document: Document) -> "Entry":
        analysis = document.get("analysis", {})
        return cls(
            published_at=document["published_at"],
            number=document["number"],
            ends_at=-NEVER if "withdrawn_at" in document else document.get("expires_at", NEVER),
            edition=(document["version"], document.get("copy_of", 0)),
            analysed_among=analysis["among"] if is_analysed(document) else 0,
        )


def is_analysed(document: Document) -> bool:
    return bool(document.get("analysis", {}).get("version") == document["version"])


class ArticleTail:
    def __init__(self) -> None:
        self.recent: dict[int, Entry] = {}
        self._old_and_unanalysed: dict[int, Entry] = {}
        self._looked_at: datetime | None = None

    def look(self, since: int) -> None:
        """Articles are recent if published since then, or among the newest."""
        started = articles.server_time()
        fields = (*_FIELDS, "analysis.version", "analysis.among")
        changed = map(Entry.of, articles.changed_since(self._looked_at, fields))
        entries = self._old_and_unanalysed | self.recent | {each.number: each for each in changed}
        recent = [each for each in entries.values() if each.published_at >= since]
        if len(recent) < ALWAYS_RECENT:
            recent = nlargest(ALWAYS_RECENT, entries.values())
        self.recent = {each.number: each for each in recent}
        self._old_and_unanalysed = {
            n: each
            for n, each in entries.items()
            if n not in self.recent and not each.analysed_among
        }
        self._looked_at = started

    def to_analyse(self, indexed: int) -> list[Entry]:
        """The newest last. One analysed among few is done again once there are twice as many."""
        few = min(indexed, ALWAYS_RECENT) // 2
        due = [each for each in self.recent.values() if each.analysed_among <= few]
        return sorted([*due, *self._old_and_unanalysed.values()])

    def allowed(self, time: int) -> Mask:
        """By number: whether the article may be shown."""
        standing = [n for n, e in self.recent.items() if e.published_at <= time < e.ends_at]
        allowed = np.zeros(max(standing, default=0) + 1, np.bool_)
        allowed[standing] = True
        return allowed
