"""An article's words and n-grams, hashed: all that the text index needs of its text."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from newsrec.text.language.hashing import hash_words
from newsrec.text.language.ngrams import ngrams, punctuation
from newsrec.text.language.passages import passage_hash, passages
from newsrec.text.language.stems import stem
from newsrec.text.language.words import clauses

Hashes: TypeAlias = NDArray[np.uint32]

# N-grams come from the start alone. They decide for a headline, and cost little in a long text.
_MAX_NGRAMS = 600
_MAX_PAIRS = 128
_MIN_WORDS = 2


def _no_hashes() -> Hashes:
    return np.zeros(0, np.uint32)


@dataclass(frozen=True, eq=False)
class Terms:
    """An article's terms in the order of its passages, of which the headline is the first."""

    language: str = ""
    words: Hashes = field(default_factory=_no_hashes)  # as stems
    ngrams: Hashes = field(default_factory=_no_hashes)
    pairs: Hashes = field(default_factory=_no_hashes)  # adjacent words that may be phrases
    passages: Hashes = field(default_factory=_no_hashes)  # of the body
    # By passage: how many of the words and of the n-grams are its own.
    sizes: NDArray[np.uint16] = field(default_factory=lambda: np.zeros((1, 2), np.uint16))

    def __len__(self) -> int:
        return len(self.words)

    def same_as(self, other: "Terms") -> bool:
        return np.array_equal(self.words, other.words) and np.array_equal(self.sizes, other.sizes)


def count_terms(title: str, body: str, language: str = "") -> Terms:
    """Returns an article's terms; none for a placeholder such as "Article 74043"."""
    texts = [title, *passages(body)]
    spelled = [clauses(text, language) for text in texts]
    words = [[stem(word, language) for word in chain(*passage)] for passage in spelled]
    if sum(not word.isdigit() for word in set(chain(*words))) < _MIN_WORDS:
        return Terms(language)
    letters = _leading_ngrams(texts)
    letters[0] += punctuation(title[:_MAX_NGRAMS])
    return Terms(
        language,
        words=hash_words(chain(*words)),
        ngrams=np.fromiter(chain(*letters), np.uint32),
        pairs=_likely_pairs(spelled[0], list(chain(*spelled[1:])), language),
        passages=np.fromiter(map(passage_hash, texts[1:]), np.uint32),
        sizes=np.array([list(map(len, words)), list(map(len, letters))], np.uint16).T,
    )


def _leading_ngrams(texts: list[str]) -> list[list[int]]:
    found, room = [], _MAX_NGRAMS
    for text in texts:
        found.append(ngrams(text[:_MAX_NGRAMS])[:room] if room else [])
        room -= len(found[-1])
    return found


def _likely_pairs(title: list[list[str]], body: list[list[str]], language: str) -> Hashes:
    """Returns the headline's, capitalised and repeated pairs. All pairs would double the size."""
    in_title = [pair for clause in title for pair in pairwise(clause)]
    in_body = Counter(pair for clause in body for pair in pairwise(clause))
    names = [pair for pair in in_body if pair[0][0].isupper() and pair[1][0].isupper()]
    repeated = [pair for pair, count in in_body.items() if count > 1]
    pairs = list(dict.fromkeys(in_title + names + repeated))[:_MAX_PAIRS]
    return hash_words(f"{stem(a, language)} {stem(b, language)}" for a, b in pairs)
