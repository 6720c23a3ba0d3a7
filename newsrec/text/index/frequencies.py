"""How many articles have each term, in each language and in all, and the weight that gives it."""

from collections import Counter
from math import log

import numpy as np
from numpy.typing import NDArray
from stopwordsiso import stopwords

from newsrec.text.index.terms import Hashes, Terms
from newsrec.text.language.hashing import hash_words
from newsrec.text.language.ngrams import ngrams
from newsrec.text.language.stems import stems
from newsrec_core.arrays import Floats, Numbers

# Hashes are folded into tables of fixed size, so the vocabulary needs no upkeep.
BUCKETS = 1 << 22
# A word in more than half of the articles tells none of them apart.
MIN_RARITY = log(2)
# A language starts as if with so many articles of nothing but its stop words. They speak for a
# handful of real articles, and are outvoted by a few hundred, since stop lists overreach.
_PRIOR_ARTICLES = 20


def buckets(hashes: Hashes) -> Numbers:
    return (hashes & (BUCKETS - 1)).astype(np.int32)


class _Counts:
    """A count for each bucket, in the narrowest integers that hold them all."""

    def __init__(self) -> None:
        self._counts: NDArray[np.unsignedinteger] = np.zeros(BUCKETS, np.uint8)

    def __getitem__(self, buckets: Numbers) -> Numbers:
        return self._counts[buckets].astype(np.int32)

    def add(self, buckets: Numbers, amount: int) -> None:
        """Adds to each of these buckets. One that is given twice is added to once."""
        sums = self[buckets] + amount
        if (largest := int(sums.max(initial=0))) >= 256**self._counts.itemsize:
            self._counts = self._counts.astype(np.min_scalar_type(largest))
        self._counts[buckets] = sums


class Frequencies:
    """The document frequencies of a collection's terms and pairs of words."""

    def __init__(self) -> None:
        self._articles: Counter[str] = Counter()  # by language
        self._in_language = _Counts()
        self._in_all = _Counts()
        self._with_pair = _Counts()

    def add(self, terms: Terms) -> None:
        if terms.language not in self._articles:
            self._start(terms.language)
        self._count(terms, 1)

    def remove(self, terms: Terms) -> None:
        self._count(terms, -1)

    def with_term(self, hashes: Hashes) -> Numbers:
        """Returns how many articles have each term."""
        return self._in_all[buckets(hashes)]

    def with_pair(self, hashes: Hashes) -> Numbers:
        """Returns how many articles have each pair as a likely phrase."""
        return self._with_pair[buckets(hashes)]

    def rarity(self, hashes: Hashes, language: str) -> Floats:
        """Returns each term's inverse document frequency, in the language or overall if lower.

        The overall figure serves the articles whose language is unknown or was mistaken.
        """
        share = (self.with_term(hashes) + 0.5) / (self._articles.total() + _PRIOR_ARTICLES + 1)
        if language:
            seen = self._in_language[_within(language, hashes)]
            share = share.clip(min=(seen + 0.5) / (self._articles[language] + _PRIOR_ARTICLES + 1))
        return np.asarray(-np.log(share.clip(max=1)), np.float32)

    def _start(self, language: str) -> None:
        text = " ".join(sorted(stopwords(language)))
        hashes = np.append(hash_words(stems(text, language)), np.array(ngrams(text), np.uint32))
        self._in_language.add(_within(language, hashes), _PRIOR_ARTICLES)

    def _count(self, terms: Terms, sign: int) -> None:
        hashes = np.append(terms.words, terms.ngrams)
        self._articles[terms.language] += sign
        self._in_language.add(_within(terms.language, hashes), sign)
        self._in_all.add(buckets(hashes), sign)
        self._with_pair.add(buckets(terms.pairs), sign)


def _within(language: str, hashes: Hashes) -> Numbers:
    return buckets(hashes ^ hash_words([language]))
