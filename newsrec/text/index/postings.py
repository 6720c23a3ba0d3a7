"""An inverted index that proposes the rows likely to be near a vector."""

from typing import NamedTuple

import numpy as np

from newsrec.text.index.vectors import Vectors
from newsrec_core.arrays import Floats, Numbers, grown
from newsrec_core.kernel import kernel

# These three bound a search's work, whatever the size of the collection.
_INDEXED_TERMS = 160
_SEARCHED_TERMS = 160
_ROWS_PER_TERM = 200
_MAX_RECENT_SHARE = 1 / 8


class _Segment(NamedTuple):
    """Entries in order of term, and within a term the heaviest first."""

    terms: Numbers
    rows: Numbers
    weights: Floats


class Postings:
    """An inverted index in a large settled segment and a small recent one, so adds sort little.

    Entries of a row that was since replaced or removed linger until the next settling. They can
    only propose a poor candidate, which the caller's exact cosine then drops.
    """

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors
        self._recent_rows: Numbers = np.zeros(0, np.int32)
        self._settled = self._recent = _segment(vectors, self._recent_rows)
        self._totals: Floats = np.zeros(0, np.float32)

    def add(self, rows: Numbers) -> None:
        size = len(self._vectors.terms)
        self._totals = grown(self._totals, size)
        self._recent_rows = np.union1d(self._recent_rows, rows)
        if len(self._recent_rows) > size * _MAX_RECENT_SHARE:
            self._settled = _segment(self._vectors, np.arange(size, dtype=np.int32))
            self._recent_rows = self._recent_rows[:0]
            self._recent = _segment(self._vectors, self._recent_rows)
        else:
            self._recent = _Segment(*_merged(self._recent, _segment(self._vectors, rows)))

    def candidates(self, row: int, count: int) -> Numbers:
        """Returns the other rows with the largest dot product over the heaviest terms."""
        terms, weights = self._vectors.get(row)
        segments = (self._settled, self._recent)
        rows, totals = _search(segments, terms, weights, row, self._totals)
        return rows[np.argpartition(-totals, count)[:count]] if len(rows) > count else rows


def _segment(vectors: Vectors, rows: Numbers) -> _Segment:
    rows = rows[vectors.weights[rows, 0] > 0]  # many are spare, or their articles have no text
    weights = vectors.weights[rows, :_INDEXED_TERMS]
    used = weights > 0
    terms, weights = vectors.terms[rows, :_INDEXED_TERMS][used], weights[used]
    order = np.argsort(terms - weights.astype(np.float64) / 2, kind="stable")
    return _Segment(terms[order], np.repeat(rows, used.sum(axis=1))[order], weights[order])


@kernel()
def _merged(old: _Segment, new: _Segment) -> tuple[Numbers, Numbers, Floats]:
    size = len(old.terms) + len(new.terms)
    terms, rows = np.empty(size, np.int32), np.empty(size, np.int32)
    weights = np.empty(size, np.float32)
    a = b = 0
    for entry in range(size):
        if b == len(new.terms) or (
            a < len(old.terms)
            and (old.terms[a], -old.weights[a]) <= (new.terms[b], -new.weights[b])
        ):
            terms[entry], rows[entry], weights[entry] = old.terms[a], old.rows[a], old.weights[a]
            a += 1
        else:
            terms[entry], rows[entry], weights[entry] = new.terms[b], new.rows[b], new.weights[b]
            b += 1
    return terms, rows, weights


@kernel()
def _search(
    segments: tuple[_Segment, _Segment], terms: Numbers, weights: Floats, own: int, totals: Floats
) -> tuple[Numbers, Floats]:
    found = np.empty(len(segments) * _SEARCHED_TERMS * _ROWS_PER_TERM, np.int32)
    size = 0
    for segment in segments:
        for place, term in enumerate(terms[:_SEARCHED_TERMS]):
            first = int(np.searchsorted(segment.terms, term))
            for entry in range(first, min(first + _ROWS_PER_TERM, len(segment.terms))):
                if segment.terms[entry] != term:
                    break
                row = segment.rows[entry]
                if row != own:
                    found[size] = row
                    size += totals[row] == 0
                    totals[row] += weights[place] * segment.weights[entry]
    found = found[:size]
    sums = totals[found]
    totals[found] = 0
    return found, sums
