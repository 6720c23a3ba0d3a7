"""The index of embeddings: which articles mean the same, whatever their words."""

from collections.abc import Iterable, Mapping

import numpy as np

from newsrec.text.graph import NEIGHBOURS, Graph
from newsrec_core.arrays import Floats, Numbers, grown

_AT_ONCE = 128  # rows compared with all others in one product, which bounds its memory
_SHARE = 0.5  # of a score; the rest is the wording's


class EmbeddingIndex:
    """Articles' embeddings, by number. It is empty with no model set, and then changes no score."""

    def __init__(self) -> None:
        self._vectors: Floats = np.zeros((0, 0), np.float32)  # zeros in a free row
        self.graph = Graph()

    def add(self, embeddings: Mapping[int, Floats]) -> set[int]:
        """Adds articles that aren't here. Returns the articles whose neighbours changed."""
        if not embeddings:
            return set()
        for number, embedding in embeddings.items():
            self._admit(number, embedding)
        rows = self.graph.rows(embeddings)
        settled = self.graph.numbers > 0
        settled[rows] = False
        others, changed = np.flatnonzero(settled).astype(np.int32), set(embeddings)
        for start in range(0, len(rows), _AT_ONCE):
            part = rows[start : start + _AT_ONCE]
            for row, cosines in zip(part, self._vectors[part] @ self._vectors.T, strict=True):
                changed.update(self.graph.numbers[self._link(row, cosines, others)].tolist())
        return changed

    def remove(self, numbers: Iterable[int]) -> set[int]:
        """Removes any of these articles. Returns the articles that lost a neighbour."""
        leaving = self.graph.row_of.keys() & numbers
        self._vectors[self.graph.rows(leaving)] = 0
        return self.graph.remove(leaving)

    def mixed(self, number: int, by_wording: dict[int, float]) -> dict[int, float]:
        """Returns the neighbours by wording and by meaning, scored on both, best first."""
        if (row := self.graph.row_of.get(number)) is None:
            return by_wording
        others = list(by_wording | self.graph.neighbours(number))
        cosines = (self._vectors[self.graph.rows(others)] @ self._vectors[row]).clip(0, 1)
        scores = {
            other: _SHARE * cosine + (1 - _SHARE) * by_wording.get(other, 0)
            for other, cosine in zip(others, cosines.tolist(), strict=True)
        }
        return dict(sorted(scores.items(), key=lambda pair: -pair[1]))

    def _admit(self, number: int, embedding: Floats) -> None:
        row = self.graph.admit(number)
        self._vectors = grown(self._vectors.reshape(len(self._vectors), len(embedding)), row + 1)
        self._vectors[row] = embedding

    def _link(self, row: int, cosines: Floats, settled: Numbers) -> Numbers:
        """Returns the settled rows that took this one as a neighbour."""
        cosines[row] = 0
        count = min(2 * NEIGHBOURS, int(np.count_nonzero(cosines > 0)))
        nearest = np.argpartition(-cosines, count)[:count].astype(np.int32)
        self.graph.put(row, nearest, cosines[nearest])
        offered = nearest[np.isin(nearest, settled)]
        return self.graph.offer(row, offered, cosines[offered])
