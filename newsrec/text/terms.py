"""An article's words, hashed and counted: all that the text index needs of its text."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from newsrec.text.hashing import hash_words
from newsrec.text.words import clauses, words

# A headline names the subject. Counts are damped by a logarithm later, so this about triples it.
TITLE_COUNT = 10
_MAX_COUNT = 255
_MAX_PAIRS = 128


@dataclass(frozen=True, eq=False)
class Terms:
    """Distinct words with their counts, and the pairs of adjacent words that may be phrases."""

    words: NDArray[np.uint32]
    counts: NDArray[np.uint8]
    pairs: NDArray[np.uint32]

    def to_bytes(self) -> bytes:
        hashes = np.concatenate([[len(self.words)], self.words, self.pairs])
        return hashes.astype("<u4").tobytes() + self.counts.tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        size = int.from_bytes(data[:4], "little")
        hashes = np.frombuffer(data[4 : len(data) - size], "<u4")
        return cls(hashes[:size], np.frombuffer(data[len(data) - size :], np.uint8), hashes[size:])


def count_terms(title: str, body: str) -> Terms:
    counts = count_words(title, body)
    capped = np.fromiter(counts.values(), np.int64).clip(max=_MAX_COUNT).astype(np.uint8)
    return Terms(hash_words(counts), capped, hash_words(map(" ".join, _likely_pairs(title, body))))


def count_words(title: str, body: str) -> Counter[str]:
    counts = Counter(words(body))
    for word in words(title):
        counts[word] += TITLE_COUNT
    return counts


def _likely_pairs(title: str, body: str) -> list[tuple[str, str]]:
    """The pairs in the headline, capitalised or repeated. Keeping all would triple the size."""
    in_title = [pair for clause in clauses(title) for pair in pairwise(clause)]
    in_body = Counter(pair for clause in clauses(body) for pair in pairwise(clause))
    names = [pair for pair in in_body if pair[0][0].isupper() and pair[1][0].isupper()]
    repeated = [pair for pair, count in in_body.items() if count > 1]
    folded = ((a.casefold(), b.casefold()) for a, b in in_title + names + repeated)
    return list(dict.fromkeys(folded))[:_MAX_PAIRS]
