"""Tracks which articles may appear in a related list at one moment."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from newsrec.text.document import Document
from newsrec_core.arrays import Integers, Mask, Numbers, grown

_PLACING = np.dtype([("copy_set", np.int32), ("category", np.int64), ("published_at", np.int64)])


@dataclass(frozen=True, eq=False)
class Showable:
    # By number: the article or a copy of it may be shown, so its readers are worth counting.
    wanted: Mask = field(default_factory=lambda: np.zeros(0, np.bool_))
    # By copy set: the one member to show, or 0.
    shown: Numbers = field(default_factory=lambda: np.zeros(0, np.int32))
    # By category, and under "" for all: the newest copy sets, which fill a list that falls short.
    newest: Mapping[str, list[int]] = field(default_factory=dict)

    def filling(self, category: str) -> list[int]:
        return self.newest.get(category, []) + self.newest.get("", [])

    def changes_since(self, before: "Showable") -> tuple[set[int], set[int]]:
        """Returns the articles no longer shown, and the copy sets with a new one to show."""
        size = max(len(before.shown), len(self.shown))
        was, now = grown(before.shown, size)[:size], grown(self.shown, size)[:size]
        gone, come = was[(was != now) & (was > 0)], np.flatnonzero((was != now) & (now > 0))
        return set(gone.tolist()), set(come.tolist())


class ShowableIndex:
    """An index of copy sets, categories and times, in arrays, since every run goes over all."""

    def __init__(self) -> None:
        self._placings = np.zeros(1, _PLACING)  # by number; the copy set is 0 in a free one
        self._categories = {"": 0}

    def put(self, documents: Iterable[Document]) -> None:
        for each in documents:
            category = self._categories.setdefault(each.category, len(self._categories))
            self._placings = grown(self._placings, each.number + 1)
            self._placings[each.number] = each.copy_set, category, each.published_at

    def remove(self, numbers: Iterable[int]) -> None:
        self._placings["copy_set"][[each for each in numbers if each < len(self._placings)]] = 0

    def showable(self, allowed: Mask, top: int) -> Showable:
        """Returns what may be shown. `allowed` is by number, and allows nothing past its end."""
        copy_sets = self._placings["copy_set"]
        numbers = np.flatnonzero(allowed[: len(copy_sets)] & (copy_sets[: len(allowed)] > 0))
        members = numbers[np.unique(copy_sets[numbers], return_index=True)[1]]
        shown = np.zeros(copy_sets.max() + 1, np.int32)
        shown[copy_sets[members]] = members
        # One more than a list holds, since one may be the article's own.
        return Showable(shown[copy_sets] > 0, shown, self._newest(members, top + 1))

    def _newest(self, members: Integers, count: int) -> dict[str, list[int]]:
        order = np.lexsort((members, -self._placings["published_at"][members]))
        newest = self._placings.take(members[order])
        grouped = newest.take(newest["category"].argsort(kind="stable"))
        bounds = grouped["category"].searchsorted(np.arange(len(self._categories) + 1))
        by_category = {
            name: grouped["copy_set"][bounds[code] : bounds[code + 1]][:count].tolist()
            for name, code in self._categories.items()
        }
        return by_category | {"": newest["copy_set"][:count].tolist()}
