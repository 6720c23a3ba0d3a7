"""Follows MongoDB for which articles are recent, and which have changed since their analysis."""

from datetime import datetime

import numpy as np

from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.text.analysis import METHOD
from newsrec_core.arrays import Integers, Mask, grown
from newsrec_core.time import NEVER

# A small or quiet site's archive is worth relating, however old it is.
ALWAYS_RECENT = 5000
_FIELDS = ("number", "version", "copy_of", "published_at", "expires_at", "withdrawn_at")
_ENTRY = np.dtype(
    [
        ("published_at", np.int64),
        ("ends_at", np.int64),
        ("edition", np.int64),  # 0 if no article has the number
        ("analysed_among", np.int64),  # so many articles; 0 if it has changed since
    ]
)


def edition_of(document: Document) -> int:
    """Returns the version and the copy set, which the index depends on, as one number."""
    return int(document["version"] << 32 | document.get("copy_of", 0))


def is_analysed(document: Document) -> bool:
    """Returns whether the article has an analysis of its present text, by today's method."""
    analysis = document.get("analysis", {})
    return (analysis.get("version"), analysis.get("method")) == (document["version"], METHOD)


class ArticleTail:
    """The articles' states, in arrays by number so that a run's passes over them are cheap."""

    def __init__(self) -> None:
        self._entries = np.zeros(0, _ENTRY)
        self.recent: Mask = np.zeros(0, np.bool_)
        self._looked_at: datetime | None = None

    def look(self, since: int) -> None:
        """Reads the changed articles. Those published since then, or the newest, are recent."""
        started = articles.server_time()
        fields = (*_FIELDS, "analysis.version", "analysis.method", "analysis.among")
        for document in articles.changed_since(self._looked_at, fields):
            self._entries = grown(self._entries, document["number"] + 1)
            self._entries[document["number"]] = _entry(document)
        known = self._entries["edition"] > 0
        self.recent = known & (self._entries["published_at"] >= since)
        if np.count_nonzero(self.recent) < ALWAYS_RECENT:
            self.recent[self._newest_last(known)[-ALWAYS_RECENT:]] = True
        self._looked_at = started

    def to_index(self, editions: Integers) -> list[int]:
        """Returns the recent articles whose edition differs from the one given, newest last."""
        other = self._entries["edition"] != editions[: len(self.recent)]
        return self._newest_last(self.recent & other)

    def to_analyse(self, indexed: int) -> list[int]:
        """Returns those unanalysed, or analysed when the index was half the size; newest last."""
        few = self.recent * (min(indexed, ALWAYS_RECENT) // 2)
        known = self._entries["edition"] > 0
        return self._newest_last(known & (self._entries["analysed_among"] <= few))

    def allowed(self, time: int) -> Mask:
        """Returns whether each article may be shown, by number."""
        entries = self._entries
        return self.recent & (entries["published_at"] <= time) & (time < entries["ends_at"])

    def _newest_last(self, among: Mask) -> list[int]:
        numbers = np.flatnonzero(among)
        order = self._entries["published_at"][numbers].argsort(kind="stable")
        return list(numbers[order].tolist())


def _entry(document: Document) -> tuple[int, int, int, int]:
    ends_at = -NEVER if "withdrawn_at" in document else document.get("expires_at", NEVER)
    among = document["analysis"]["among"] if is_analysed(document) else 0
    return document["published_at"], ends_at, edition_of(document), among
