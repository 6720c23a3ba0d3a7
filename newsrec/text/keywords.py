"""An article's keywords and phrases, weighted against the whole collection."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from newsrec.text.document import text_of
from newsrec.text.frequencies import Frequencies, emphasis
from newsrec.text.hashing import hash_words
from newsrec.text.index import TextIndex
from newsrec.text.terms import TITLE_COUNT
from newsrec.text.words import clauses, is_unspaced

# In more than this share of the articles, a word tells none of them apart.
_COMMON_SHARE, _COMMON_ARTICLES = 0.5, 2
# A pair is a phrase if the collection has it often, and for a fair part of both words' uses.
_MIN_PHRASE_ARTICLES, _MIN_COHESION = 2, 0.15
_MAX_PHRASE_WORDS = 4

_Pair = tuple[str, str]


def keywords_of(fields: Mapping[str, Any], index: TextIndex) -> list[str]:
    """Returns the keywords of an article that is in the index, best first."""
    return list(keywords(*text_of(fields), index.frequencies))


def keywords(title: str, body: str, frequencies: Frequencies, count: int = 10) -> dict[str, float]:
    """Returns an article's keywords in their usual spelling, best first, with weights up to 1.

    `frequencies` should already count this article.
    """
    parts = [(clause, 1) for clause in clauses(body)]
    parts += [(clause, TITLE_COUNT) for clause in clauses(title)]
    folded = [[word.casefold() for word in clause] for clause, _ in parts]
    worth = _worth({word for clause in folded for word in clause}, frequencies)
    pairs = {pair for clause in folded for pair in pairwise(clause)}
    bound = _phrase_pairs([(a, b) for a, b in pairs if worth[a] and worth[b]], frequencies)

    counts: Counter[tuple[str, ...]] = Counter()
    spellings: dict[tuple[str, ...], list[str]] = {}
    for (clause, times), words in zip(parts, folded, strict=True):
        for span in _spans(words, bound):
            counts[tuple(words[span])] += times
            # The body's spelling comes first, since headlines often capitalise every word.
            spellings.setdefault(tuple(words[span]), clause[span])
    stress = emphasis(np.fromiter(counts.values(), np.int64)).tolist()
    weights = {
        _joined(spellings[key]): times * sum(worth[word] for word in key) / len(key) ** 0.5
        for key, times in zip(counts, stress, strict=True)
    }
    return _best(weights, count)


def _worth(vocabulary: set[str], frequencies: Frequencies) -> dict[str, float]:
    """Returns each word's weight as a keyword: 0 for common words, numbers and single letters."""
    hashes = hash_words(vocabulary)
    common = max(frequencies.articles * _COMMON_SHARE, _COMMON_ARTICLES)
    worth = frequencies.worth(hashes) * (frequencies.with_word(hashes) <= common)
    return {
        word: value if len(word) > 1 and not word.isdigit() else 0
        for word, value in zip(vocabulary, worth.tolist(), strict=True)
    }


def _phrase_pairs(pairs: list[_Pair], frequencies: Frequencies) -> set[_Pair]:
    together = frequencies.with_pair(hash_words(map(" ".join, pairs)))
    first = frequencies.with_word(hash_words(word for word, _ in pairs))
    second = frequencies.with_word(hash_words(word for _, word in pairs))
    needed = np.maximum(_MIN_COHESION * np.sqrt(first * second.astype(float)), _MIN_PHRASE_ARTICLES)
    return {pair for pair, bound in zip(pairs, together >= needed, strict=True) if bound}


def _spans(words: list[str], bound: set[_Pair]) -> Iterator[slice]:
    """Cuts a clause into phrases and single words."""
    start = 0
    for end, pair in enumerate(pairwise(words), 1):
        if pair not in bound or end - start == _MAX_PHRASE_WORDS:
            yield slice(start, end)
            start = end
    yield slice(start, len(words))


def _joined(words: list[str]) -> str:
    text = words[0]
    for before, word in pairwise(words):
        if not is_unspaced(before + word):
            text += " " + word
        elif len(word) > 1 and before[1:] == word[:-1]:  # overlapping letters, not whole words
            text += word[-1]
        else:
            text += word
    return text


def _best(weights: dict[str, float], count: int) -> dict[str, float]:
    best = sorted(weights, key=lambda keyword: (-weights[keyword], keyword))[:count]
    return {keyword: weights[keyword] / weights[best[0]] for keyword in best if weights[keyword]}
