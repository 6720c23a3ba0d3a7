"""The index of embeddings: which articles mean the same, whatever their words."""

from collections.abc import Iterable, Mapping

import numpy as np

from newsrec.text.arrays import Floats, Ints, grown
from newsrec.text.graph import NEIGHBOURS, Graph

_AT_ONCE = 128  # rows compared with all others in one product, which bounds its memory
_SHARE = 0.5  # of a score; the rest is the wording's


class EmbeddingIndex:
    """Articles' embeddings, by number. It is empty with no model set, and then changes no score."""

    def __init__(self) -> None:
        self._row_of: dict[int, int] = {}
        self._free_rows: list[int] = []
        self._numbers: Ints = np.zeros(0, np.int32)
        self._vectors: Floats = np.zeros((0, 0), np.float32)  # zeros in a free row
        self._graph = Graph()

    def add(self, embeddings: Mapping[int, Floats]) -> set[int]:
        """Adds articles that aren't here. Returns the articles whose neighbours changed."""
        if not embeddings:
            return set()
        for number, embedding in embeddings.items():
            self._admit(number, embedding)
        rows = self._rows(embeddings)
        settled = self._numbers > 0
        settled[rows] = False
        others, changed = np.flatnonzero(settled).astype(np.int32), set(embeddings)
        for start in range(0, len(rows), _AT_ONCE):
            part = rows[start : start + _AT_ONCE]
            for row, cosines in zip(part, self._vectors[part] @ self._vectors.T, strict=True):
                changed.update(self._numbers[self._link(row, cosines, others)].tolist())
        return changed

    def remove(self, numbers: Iterable[int]) -> set[int]:
        """Removes any of these articles. Returns the articles that lost a neighbour."""
        leaving = self._row_of.keys() & numbers
        if not leaving:
            return set()
        rows, changed = self._rows(leaving), self.with_neighbour(leaving)
        self._graph.remove(rows)
        self._vectors[rows] = self._numbers[rows] = 0
        self._free_rows += [self._row_of.pop(number) for number in sorted(leaving)]
        return changed - leaving

    def with_neighbour(self, numbers: Iterable[int]) -> set[int]:
        rows = self._rows(self._row_of.keys() & numbers)
        return set(self._numbers[self._graph.linking_to(rows)].tolist())

    def mixed(self, number: int, by_wording: dict[int, float]) -> dict[int, float]:
        """Returns the neighbours by wording and by meaning, scored on both, best first."""
        if (row := self._row_of.get(number)) is None:
            return by_wording
        by_meaning = self._numbers[self._graph.get(row)[0]].tolist()
        others = list(dict.fromkeys([*by_wording, *by_meaning]))
        cosines = (self._vectors[self._rows(others)] @ self._vectors[row]).clip(0, 1)
        scores = {
            other: _SHARE * cosine + (1 - _SHARE) * by_wording.get(other, 0)
            for other, cosine in zip(others, cosines.tolist(), strict=True)
        }
        return dict(sorted(scores.items(), key=lambda pair: -pair[1]))

    def _rows(self, numbers: Iterable[int]) -> Ints:
        return np.array([self._row_of[number] for number in numbers], np.int32)

    def _admit(self, number: int, embedding: Floats) -> None:
        row = self._free_rows.pop() if self._free_rows else len(self._row_of)
        vectors = self._vectors.reshape(len(self._vectors), len(embedding))
        self._vectors, self._numbers = grown(vectors, row + 1), grown(self._numbers, row + 1)
        self._graph.reserve(row + 1)
        self._row_of[number], self._numbers[row], self._vectors[row] = row, number, embedding

    def _link(self, row: int, cosines: Floats, settled: Ints) -> Ints:
        """Returns the settled rows that took this one as a neighbour."""
        cosines[row] = 0
        count = min(2 * NEIGHBOURS, int(np.count_nonzero(cosines > 0)))
        nearest = np.argpartition(-cosines, count)[:count].astype(np.int32)
        self._graph.put(row, nearest, cosines[nearest])
        offered = nearest[np.isin(nearest, settled)]
        return self._graph.offer(row, offered, cosines[offered])
