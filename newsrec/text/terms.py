"""An article's words, hashed and counted: all that the text index needs of its text."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from newsrec.text.hashing import hash_words
from newsrec.text.words import clauses, words

# A headline names the subject. Counts are damped by a logarithm later, so this about triples it.
TITLE_COUNT = 10
_MAX_COUNT = 255
_MAX_PAIRS = 128
_MIN_WORDS = 2


@dataclass(frozen=True, eq=False)
class Terms:
    """Distinct words with their counts, and the pairs of adjacent words that may be phrases."""

    words: NDArray[np.uint32]
    counts: NDArray[np.uint8]
    pairs: NDArray[np.uint32]

    def __len__(self) -> int:
        return len(self.words)

    def same_as(self, other: "Terms") -> bool:
        return np.array_equal(self.words, other.words) and np.array_equal(self.counts, other.counts)


_NO_TERMS = Terms(np.zeros(0, np.uint32), np.zeros(0, np.uint8), np.zeros(0, np.uint32))


def count_terms(title: str, body: str) -> Terms:
    """Returns an article's terms; none for a placeholder such as "Article 74043"."""
    counts = _count_words(title, body)
    if sum(not word.isdigit() for word in counts) < _MIN_WORDS:
        return _NO_TERMS
    capped = np.fromiter(counts.values(), np.int64).clip(max=_MAX_COUNT).astype(np.uint8)
    return Terms(hash_words(counts), capped, hash_words(map(" ".join, _likely_pairs(title, body))))


def _count_words(title: str, body: str) -> Counter[str]:
    counts = Counter(words(body))
    for word in words(title):
        counts[word] += TITLE_COUNT
    return counts


def _likely_pairs(title: str, body: str) -> list[tuple[str, str]]:
    """Returns the headline's, capitalised and repeated pairs. All pairs would triple the size."""
    in_title = [pair for clause in clauses(title) for pair in pairwise(clause)]
    in_body = Counter(pair for clause in clauses(body) for pair in pairwise(clause))
    names = [pair for pair in in_body if pair[0][0].isupper() and pair[1][0].isupper()]
    repeated = [pair for pair, count in in_body.items() if count > 1]
    folded = ((a.casefold(), b.casefold()) for a, b in in_title + names + repeated)
    return list(dict.fromkeys(folded))[:_MAX_PAIRS]
