"""The text index: which articles are about the same thing."""

from collections.abc import Iterable, Mapping

import numpy as np

from newsrec.text.frequencies import Frequencies, buckets, emphasis
from newsrec.text.graph import Graph
from newsrec.text.postings import Postings
from newsrec.text.terms import Terms
from newsrec.text.vectors import Vectors
from newsrec_core.arrays import Floats, Integers, Mask, Numbers, grown

_CANDIDATES = 80
_MIN_COSINE = 0.01
_CONTEXT_ARTICLES = 60
_OWN_SHARE = 0.15
# A neighbour or two that are barely alike shouldn't speak for the article.
_MIN_CONTEXT_COSINES = 2.0
_WORDING_SHARE = 0.45
_MIN_REVISITS = 100


class TextIndex:
    """An index of articles by number, each with two vectors.

    Its *wording* is its own weighted words. Its *context* is that mixed with its nearest articles'
    wordings, which brings out the subject and drowns the incidental. Neighbours are scored on
    both: context finds the topic, and wording keeps the same event on top.
    """

    def __init__(self) -> None:
        self.frequencies = Frequencies()
        self._terms: dict[int, Terms] = {}
        self._arrivals = 0
        self._stale_at: Integers = np.zeros(0, np.int64)  # by row, in arrivals
        self._wordings, self._contexts, self.graph = Vectors(), Vectors(), Graph()
        self._postings = Postings(self._wordings)

    def __contains__(self, number: int) -> bool:
        return number in self.graph.row_of

    def add(self, articles: Mapping[int, Terms]) -> set[int]:
        """Adds or replaces articles. Returns the articles whose neighbours changed."""
        if not articles:
            return set()
        changed = self.remove(articles)
        self._arrivals += len(articles)
        stale = self._stale_rows(limit=max(_MIN_REVISITS, 2 * len(articles)))
        self._reserve(len(self.graph.row_of) + len(articles))
        for number in sorted(articles):
            self.graph.admit(number)
            self._terms[number] = articles[number]
            self.frequencies.add(articles[number])
        return changed | self._analyse(np.union1d(self.graph.rows(articles), stale))

    def remove(self, numbers: Iterable[int]) -> set[int]:
        """Removes any of these articles. Returns the articles that lost a neighbour."""
        leaving = sorted({number for number in numbers if number in self})
        self._wordings.weights[self.graph.rows(leaving)] = 0
        for number in leaving:
            self.frequencies.remove(self._terms.pop(number))
        return self.graph.remove(leaving)

    def cosines(self, number: int, others: Iterable[int]) -> Floats:
        """Returns the cosines between the article's wording and each other's."""
        return self._wordings.cosines(self.graph.row_of[number], self.graph.rows(others))

    def subject(self, number: int) -> tuple[Numbers, Floats]:
        """Returns the terms, which may repeat, and weights of the context plus half the wording.

        By its context alone, the first article on a subject would pass for its faint neighbours.
        """
        row = self.graph.row_of[number]
        (terms, weights), (own, own_weights) = self._contexts.get(row), self._wordings.get(row)
        return np.append(terms, own), np.append(weights, own_weights / 2)

    def _reserve(self, rows: int) -> None:
        self._stale_at = grown(self._stale_at, rows)
        for table in (self._wordings, self._contexts, self.graph):
            table.reserve(rows)

    def _stale_rows(self, limit: int) -> Numbers:
        """Returns the rows weighed against a collection that has since changed, stalest first.

        Revisiting a few with each arrival keeps weights current without ever a full rebuild.
        """
        stale = np.flatnonzero((self.graph.numbers > 0) & (self._stale_at <= self._arrivals))
        return stale[np.argsort(self._stale_at[stale], kind="stable")[:limit]].astype(np.int32)

    def _analyse(self, rows: Numbers) -> set[int]:
        """Weighs and links the rows, a step at a time for all. Returns the articles changed."""
        for row in rows.tolist():
            self._weigh(row)
        self._postings.add(rows)
        nearest = {row: self._nearest(row) for row in rows.tolist()}
        for row, (others, cosines) in nearest.items():
            self._mix_context(row, others[:_CONTEXT_ARTICLES], cosines[:_CONTEXT_ARTICLES])
        settled = np.ones(len(self.graph.numbers), np.bool_)
        settled[rows] = False
        changed = ~settled
        for row, (others, cosines) in nearest.items():
            changed[self._link(row, others, cosines, settled)] = True
        self._stale_at[rows] = self._arrivals + len(self.graph.row_of) // 2
        return set(self.graph.numbers[changed].tolist())

    def _weigh(self, row: int) -> None:
        terms = self._terms[int(self.graph.numbers[row])]
        weights = emphasis(terms.counts) * self.frequencies.worth(terms.words)
        self._wordings.put(row, buckets(terms.words), weights)

    def _nearest(self, row: int) -> tuple[Numbers, Floats]:
        others = self._postings.candidates(row, _CANDIDATES)
        cosines = self._wordings.cosines(row, others)
        order = np.lexsort((others, -cosines))[: np.count_nonzero(cosines >= _MIN_COSINE)]
        return others[order], cosines[order]

    def _mix_context(self, row: int, others: Numbers, cosines: Floats) -> None:
        shares = np.append(cosines / max(cosines.sum(), _MIN_CONTEXT_COSINES), _OWN_SHARE)
        rows = np.append(others, row).astype(np.int32)
        self._contexts.put(row, *self._wordings.mix(rows, shares.astype(np.float32)))

    def _link(self, row: int, others: Numbers, cosines: Floats, settled: Mask) -> Numbers:
        """Returns the settled rows that took this one as a neighbour."""
        contexts = self._contexts.cosines(row, others)
        scores = (contexts + _WORDING_SHARE * (cosines - contexts)).clip(max=1)
        self.graph.put(row, others, scores)
        offered = settled[others]
        return self.graph.offer(row, others[offered], scores[offered])
