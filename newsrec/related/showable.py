"""Which articles may appear in a list at one moment."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from newsrec.text.arrays import Mask
from newsrec.text.document import Document


@dataclass(frozen=True, eq=False)
class Showable:
    # By number: the article or a copy of it may be shown, so its readers are worth counting.
    wanted: Mask = field(default_factory=lambda: np.zeros(0, np.bool_))
    # By copy set: the one member to show.
    shown: Mapping[int, int] = field(default_factory=dict)
    # By category, and under "" for all: the newest copy sets, which fill a list that falls short.
    newest: Mapping[str, list[int]] = field(default_factory=dict)

    def filling(self, category: str) -> list[int]:
        return self.newest.get(category, []) + self.newest.get("", [])


def find_showable(documents: Mapping[int, Document], allowed: Mask, top: int) -> Showable:
    """`allowed` is indexed by number, and allows nothing past its end."""
    shown: dict[int, int] = {}
    for number in np.flatnonzero(allowed).tolist():
        if number in documents:
            shown.setdefault(documents[number].copy_set, number)
    wanted = np.zeros(max(documents, default=0) + 1, np.bool_)
    wanted[[number for number, each in documents.items() if each.copy_set in shown]] = True
    # One more than a list holds, since one may be the article's own.
    return Showable(wanted, shown, _newest([documents[n] for n in shown.values()], top + 1))


def _newest(documents: list[Document], count: int) -> dict[str, list[int]]:
    newest = defaultdict[str, list[int]](list)
    for document in sorted(documents, key=lambda each: (-each.published_at, each.number)):
        for category in {document.category, ""}:
            if len(newest[category]) < count:
                newest[category].append(document.copy_set)
    return dict(newest)
