"""Follows MongoDB for which articles are recent, and which have changed since their analysis."""

from collections.abc import Iterable
from datetime import datetime

import numpy as np

from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.text.analysis import METHOD
from newsrec_core.arrays import Integers, Mask, grown
from newsrec_core.time import NEVER

# A small or quiet site's archive is worth relating, however old it is.
ALWAYS_RECENT = 5000
_EDITION = ("version", "copy_of", "fixed_story")
_FIELDS = ("number", "published_at", "expires_at", "withdrawn_at", "unindexed", *_EDITION)
_OF_ANALYSIS = ("version", "method", "among", "story", "story_given")
_ENTRY = np.dtype(
    [
        ("published_at", np.int64),
        ("ends_at", np.int64),
        ("edition", np.int64),  # 0 if no article has the number
        ("analysed_among", np.int64),  # so many articles; 0 if it has changed since
        ("story", np.int64),  # as `found_story` gives it, or 0
    ]
)


def edition_of(document: Document) -> int:
    """Returns a positive hash of all that the index depends on, which shows when that changes."""
    return abs(hash(tuple(document.get(name, 0) for name in _EDITION))) // 2 + 1


def found_story(document: Document) -> int | None:
    """Returns the story that the last analysis found, which an edit or an upgrade keeps."""
    analysis = document.get("analysis", {})
    return None if analysis.get("story_given") else analysis.get("story") or None


def _is_analysed(document: Document) -> bool:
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
        fields = (*_FIELDS, *(f"analysis.{name}" for name in _OF_ANALYSIS))
        for document in articles.changed_since(self._looked_at, fields):
            self._entries = grown(self._entries, document["number"] + 1)
            # An archive's article is analysed once its copies are known, or it would be twice.
            if "unindexed" not in document:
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

    def reopen(self, numbers: Iterable[int]) -> None:
        """Makes these articles due for analysis again."""
        self._entries["analysed_among"][list(numbers)] = 0

    def stories(self, numbers: Iterable[int]) -> dict[int, int]:
        """Returns the found story of each of these articles that has one."""
        stored = self._entries["story"]
        return {number: int(stored[number]) for number in numbers if stored[number]}

    def allowed(self, time: int) -> Mask:
        """Returns whether each article may be shown, by number."""
        entries = self._entries
        return self.recent & (entries["published_at"] <= time) & (time < entries["ends_at"])

    def _newest_last(self, among: Mask) -> list[int]:
        numbers = np.flatnonzero(among)
        order = self._entries["published_at"][numbers].argsort(kind="stable")
        return list(numbers[order].tolist())


def _entry(document: Document) -> tuple[int, ...]:
    ends_at = -NEVER if "withdrawn_at" in document else document.get("expires_at", NEVER)
    among = document["analysis"]["among"] if _is_analysed(document) else 0
    story = found_story(document) or 0
    return document["published_at"], ends_at, edition_of(document), among, story
