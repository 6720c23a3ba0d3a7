"""The text index: which articles are about the same thing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import isqrt

import numpy as np

from newsrec.text.index.boilerplate import Boilerplate
from newsrec.text.index.contexts import DIMENSIONS, Contexts, hashed_sum
from newsrec.text.index.frequencies import Frequencies
from newsrec.text.index.graph import Graph
from newsrec.text.index.postings import Postings
from newsrec.text.index.terms import Hashes, Terms
from newsrec.text.index.vectors import Vectors
from newsrec.text.index.weights import weigh
from newsrec_core.arrays import Floats, Integers, Mask, Numbers, grown

_CANDIDATES = 100
_MIN_COSINE = 0.005
_CONTEXT_ARTICLES = 50
_OWN_SHARE = 0.15
# A neighbour or two that are barely alike shouldn't speak for the article.
_MIN_CONTEXT_COSINES = 1.0
# A language's average is shrunk as if by so many empty articles, or a few would cancel themselves.
_PRIOR_ARTICLES = 20
_WORDING_SHARE = 0.6
# Wordings closer than this tend to tell of one event, which should beat any likeness of topic.
_SAME_EVENT_COSINE = 0.15
_MIN_REVISITS = 100
_MUCH_BOILERPLATE = 0.2  # of an article's words


class TextIndex:
    """An index of articles by number, each with a wording and a context.

    Its *wording* is its own weighted terms. Its *context* is the average wording of its nearest
    articles and of theirs, less what its whole language shares, which brings out the subject and
    drowns the incidental. Neighbours are scored on both: context finds the topic, and wording
    keeps the same event on top.
    """

    def __init__(self) -> None:
        self.frequencies = Frequencies()
        self._boilerplate = Boilerplate(self.frequencies)
        # Articles of which a later one showed much to be boilerplate, until a caller clears this.
        self.reworded: set[int] = set()
        self._terms: dict[int, Terms] = {}
        self._arrivals = 0
        self._stale_at: Integers = np.zeros(0, np.int64)  # by row, in arrivals
        self._hubness: Floats = np.zeros(0, np.float32)  # by row: its nearest articles' cosines
        self._wordings, self.graph = Vectors(), Graph()
        self._first_contexts, self._contexts = Contexts(), Contexts()
        self._postings = Postings(self._wordings)
        # By language: the sum of its articles' wordings, and their number.
        self._sums: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(DIMENSIONS))
        self._sizes: defaultdict[str, int] = defaultdict(int)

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
            self._sizes[articles[number].language] += 1
        sharing = self._boilerplate.add(articles)
        self.reworded.update(filter(self._has_much_boilerplate, sharing))
        return changed | self._analyse(np.union1d(self.graph.rows([*articles, *sharing]), stale))

    def remove(self, numbers: Iterable[int]) -> set[int]:
        """Removes any of these articles. Returns the articles that lost a neighbour."""
        leaving = {number: self._terms.pop(number) for number in set(numbers) if number in self}
        for number, terms in leaving.items():
            row = self.graph.row_of[number]
            self._sums[terms.language] -= self._dense(row)
            self._sizes[terms.language] -= 1
            self._wordings.weights[row] = 0
            self.frequencies.remove(terms)
        self._boilerplate.remove(leaving)
        self.reworded -= leaving.keys()
        return self.graph.remove(leaving)

    def cosines(self, number: int, others: Iterable[int]) -> Floats:
        """Returns the cosines between the article's wording and each other's."""
        return self._wordings.cosines(self.graph.row_of[number], self.graph.rows(others))

    def subject(self, number: int) -> Floats:
        """Returns the context plus half the wording.

        By its context alone, the first article on a subject would pass for its faint neighbours.
        """
        row = self.graph.row_of[number]
        return self._contexts.get(row) + self._dense(row) / 2

    def boilerplate(self, number: int) -> Hashes:
        """Returns the hashes of the article's passages that are boilerplate."""
        terms = self._terms[number]
        return terms.passages[self._boilerplate.within(terms)[1:]]

    def _has_much_boilerplate(self, number: int) -> bool:
        terms = self._terms[number]
        words = terms.sizes[self._boilerplate.within(terms), 0].sum()
        return bool(words >= _MUCH_BOILERPLATE * len(terms))

    def _reserve(self, rows: int) -> None:
        self._stale_at, self._hubness = grown(self._stale_at, rows), grown(self._hubness, rows)
        for table in (self._wordings, self._first_contexts, self._contexts, self.graph):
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
        self._mix_contexts({row: self._shares(row, *near) for row, near in nearest.items()})
        settled = np.ones(len(self.graph.numbers), np.bool_)
        settled[rows] = False
        changed = ~settled
        for row, (others, cosines) in nearest.items():
            changed[self._link(row, others, cosines, settled)] = True
        self._stale_at[rows] = self._arrivals + len(self.graph.row_of) // 2
        return set(self.graph.numbers[changed].tolist())

    def _terms_at(self, row: int) -> Terms:
        return self._terms[int(self.graph.numbers[row])]

    def _dense(self, row: int) -> Floats:
        return self._summed(np.array([row], np.int32), np.ones(1, np.float32))

    def _summed(self, rows: Numbers, shares: Floats) -> Floats:
        return hashed_sum(self._wordings.terms, self._wordings.weights, rows, shares)

    def _weigh(self, row: int) -> None:
        terms, before = self._terms_at(row), self._dense(row)
        self._wordings.put(row, *weigh(terms, self._boilerplate.within(terms), self.frequencies))
        self._sums[terms.language] += self._dense(row) - before

    def _nearest(self, row: int) -> tuple[Numbers, Floats]:
        others = self._postings.candidates(row, _CANDIDATES)
        cosines = self._wordings.cosines(row, others)
        order = np.lexsort((others, -cosines))[: np.count_nonzero(cosines >= _MIN_COSINE)]
        self._hubness[row] = cosines[order[:_CONTEXT_ARTICLES]].sum()
        return others[order], cosines[order]

    def _shares(self, row: int, others: Numbers, cosines: Floats) -> tuple[Numbers, Floats]:
        """Returns a context's rows and their shares. Hubs, which are near to all, get less."""
        hubness = self._hubness[np.append(others, row)].clip(min=_MIN_CONTEXT_COSINES)
        weights = cosines * np.sqrt(hubness[-1] / hubness[:-1])
        # In a small collection, the full number would reach into every other topic.
        count = min(_CONTEXT_ARTICLES, isqrt(2 * len(self._terms)))
        best = np.argsort(-weights, kind="stable")[:count]
        shares = weights[best] / max(weights[best].sum(), _MIN_CONTEXT_COSINES)
        return np.append(others[best], np.int32(row)), np.append(shares, np.float32(_OWN_SHARE))

    def _mix_contexts(self, mixtures: Mapping[int, tuple[Numbers, Floats]]) -> None:
        for row, (rows, shares) in mixtures.items():
            language = self._terms_at(row).language
            average = self._sums[language] / (self._sizes[language] + _PRIOR_ARTICLES)
            self._first_contexts.put(row, self._summed(rows, shares) - shares.sum() * average)
        for row, (rows, shares) in mixtures.items():
            self._contexts.put(row, shares @ self._first_contexts.get(rows))

    def _link(self, row: int, others: Numbers, cosines: Floats, settled: Mask) -> Numbers:
        """Returns the settled rows that took this one as a neighbour."""
        contexts = self._contexts.get(others) @ self._contexts.get(row)
        scores = contexts + _WORDING_SHARE * (cosines - contexts)
        scores += (1 - scores) * (cosines - _SAME_EVENT_COSINE).clip(0) / (1 - _SAME_EVENT_COSINE)
        # Contexts may point apart, but shared words still beat none.
        scores = scores.clip(_MIN_COSINE * cosines, 1)
        self.graph.put(row, others, scores)
        offered = settled[others]
        return self.graph.offer(row, others[offered], scores[offered])
