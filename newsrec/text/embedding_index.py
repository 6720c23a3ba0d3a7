"""The index of embeddings: which articles mean the same, whatever their words."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np

from newsrec.text.index.graph import NEIGHBOURS, Graph
from newsrec_core.arrays import Floats, Numbers, grown

# A vector for the headline, under None, and for each of the lead's passages, under its hash.
Embedding: TypeAlias = Mapping[int | None, Floats]

_AT_ONCE = 128  # rows compared with all others in one product, which bounds its memory
# The embeddings' share of a score, where the rest is the text index's. A headline has few words.
_SHARE, _SHARE_FOR_HEADLINE = 0.3, 0.5


class EmbeddingIndex:
    """Articles' embeddings, by number. It is empty with no model set, and then changes no score.

    An article's vector is the sum of its headline's and those of the passages that it alone has,
    so a paywall's notice relates nothing.
    """

    def __init__(self) -> None:
        self._vectors: Floats = np.zeros((0, 0), np.float32)  # zeros in a free row
        self._embeddings: dict[int, Embedding] = {}
        self._with_passage: dict[int | None, set[int]] = {}
        self.graph = Graph()

    def add(self, embeddings: Mapping[int, Embedding]) -> set[int]:
        """Adds articles that aren't here. Returns the articles whose neighbours changed."""
        if not embeddings:
            return set()
        changed = set(embeddings)
        for number, embedding in embeddings.items():
            changed |= self._admit(number, embedding)
        for number in changed:
            self._put_vector(number)
        rows = self.graph.rows(sorted(changed))
        settled = self.graph.numbers > 0
        settled[rows] = False
        others = np.flatnonzero(settled).astype(np.int32)
        for start in range(0, len(rows), _AT_ONCE):
            part = rows[start : start + _AT_ONCE]
            for row, cosines in zip(part, self._vectors[part] @ self._vectors.T, strict=True):
                changed.update(self.graph.numbers[self._link(row, cosines, others)].tolist())
        return changed

    def remove(self, numbers: Iterable[int]) -> set[int]:
        """Removes any of these articles. Returns the articles that lost a neighbour."""
        leaving = self.graph.row_of.keys() & numbers
        self._vectors[self.graph.rows(leaving)] = 0
        for number in leaving:
            for passage in self._embeddings.pop(number).keys() - {None}:
                self._with_passage[passage].remove(number)
                if not self._with_passage[passage]:
                    del self._with_passage[passage]
        return self.graph.remove(leaving)

    def mixed(self, number: int, by_wording: dict[int, float]) -> dict[int, float]:
        """Returns the neighbours by wording and by meaning, scored on both, best first."""
        if (row := self.graph.row_of.get(number)) is None:
            return by_wording
        others = list(by_wording | self.graph.neighbours(number))
        cosines = (self._vectors[self.graph.rows(others)] @ self._vectors[row]).clip(0, 1)
        share = _SHARE if any(map(self._is_own, self._embeddings[number])) else _SHARE_FOR_HEADLINE
        scores = {
            other: share * cosine + (1 - share) * by_wording.get(other, 0)
            for other, cosine in zip(others, cosines.tolist(), strict=True)
        }
        return dict(sorted(scores.items(), key=lambda pair: -pair[1]))

    def _admit(self, number: int, embedding: Embedding) -> set[int]:
        """Records an article. Returns those that until now had one of its passages alone."""
        self.graph.admit(number)
        self._embeddings[number] = embedding
        earlier: set[int] = set()
        for passage in embedding.keys() - {None}:
            holders = self._with_passage.setdefault(passage, set())
            if len(holders) == 1:
                earlier |= holders
            holders.add(number)
        return earlier

    def _is_own(self, passage: int | None) -> bool:
        return len(self._with_passage.get(passage, ())) == 1

    def _put_vector(self, number: int) -> None:
        row, embedding = self.graph.row_of[number], self._embeddings[number]
        own = np.array([key is None or self._is_own(key) for key in embedding])
        vector = own @ np.array(list(embedding.values()), np.float32)
        self._vectors = grown(self._vectors.reshape(len(self._vectors), len(vector)), row + 1)
        self._vectors[row] = vector / (np.linalg.norm(vector) or 1)

    def _link(self, row: int, cosines: Floats, settled: Numbers) -> Numbers:
        """Returns the settled rows that took this one as a neighbour."""
        cosines[row] = 0
        count = min(2 * NEIGHBOURS, int(np.count_nonzero(cosines > 0)))
        nearest = np.argpartition(-cosines, count)[:count].astype(np.int32)
        self.graph.put(row, nearest, cosines[nearest])
        offered = nearest[np.isin(nearest, settled)]
        return self.graph.offer(row, offered, cosines[offered])
