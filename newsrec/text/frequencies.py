"""The collection's word frequencies, and the weight that they give each word."""

import numpy as np
from numpy.typing import NDArray

from newsrec.text.terms import Terms
from newsrec_core.arrays import Floats, Numbers

# Hashes are folded into a table of fixed size, so the vocabulary needs no upkeep.
BUCKETS = 1 << 22
# What is believed of a word before it is seen: as if in so many articles, with so much emphasis.
_PRIOR_ARTICLES, _PRIOR_EMPHASIS = 3, 1.2
# Emphasis is summed in whole steps, so that removing an article undoes adding it exactly.
_STEPS = 16


def buckets(hashes: NDArray[np.uint32]) -> Numbers:
    return (hashes % BUCKETS).astype(np.int32)


def emphasis(counts: NDArray[np.integer]) -> Floats:
    return np.asarray(1 + np.log(counts, dtype=np.float32))


class Frequencies:
    def __init__(self) -> None:
        self.articles = 0
        self._with_word = np.zeros(BUCKETS, np.int32)
        self._with_pair = np.zeros(BUCKETS, np.int32)
        self._emphasis = np.zeros(BUCKETS, np.int32)

    def add(self, terms: Terms) -> None:
        self._count(terms, 1)

    def remove(self, terms: Terms) -> None:
        self._count(terms, -1)

    def with_word(self, hashes: NDArray[np.uint32]) -> Numbers:
        """Returns how many articles have each word."""
        return self._with_word[buckets(hashes)]

    def with_pair(self, hashes: NDArray[np.uint32]) -> Numbers:
        """Returns how many articles have each pair as a likely phrase."""
        return self._with_pair[buckets(hashes)]

    def worth(self, hashes: NDArray[np.uint32]) -> Floats:
        """Returns each word's inverse document frequency, corrected twice in place of stop words.

        Articles repeat and headline the words of their subject, but use others once in passing.
        And a word seen in only an article or two is as likely a misprint as a subject.
        """
        words = buckets(hashes)
        seen = self._with_word[words].clip(min=1)
        rarity = np.log((max(self.articles, 1) + 1) / (seen + 0.5)).clip(min=0)
        total = self._emphasis[words] / _STEPS + _PRIOR_ARTICLES * _PRIOR_EMPHASIS
        usual_emphasis = total / (seen + _PRIOR_ARTICLES)
        trust = seen / (seen + _PRIOR_ARTICLES)
        worth: Floats = (rarity * np.sqrt(usual_emphasis * trust)).astype(np.float32)
        return worth

    def _count(self, terms: Terms, sign: int) -> None:
        words = buckets(terms.words)
        self.articles += sign
        self._with_word[words] += sign
        self._with_pair[buckets(terms.pairs)] += sign
        self._emphasis[words] += sign * (emphasis(terms.counts) * _STEPS).astype(np.int32)
