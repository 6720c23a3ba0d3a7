"""An article's keywords and phrases, weighted against the articles in its language."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import log
from typing import Any

import numpy as np

from newsrec.text.document import text_of
from newsrec.text.index.frequencies import MIN_RARITY, Frequencies
from newsrec.text.index.text_index import TextIndex
from newsrec.text.language.detection import language_of
from newsrec.text.language.hashing import hash_words
from newsrec.text.language.passages import passage_hash, passages
from newsrec.text.language.stems import stem, without_particles
from newsrec.text.language.words import clauses, is_unspaced

# A headline names the subject. Counts are damped by a logarithm later, so this about triples it.
_TITLE_COUNT = 10
# A word is half trusted in so many articles. In fewer, it is as likely a misprint as a subject.
_HALF_TRUST_ARTICLES = 3
# A pair is a phrase if the collection has it often, and for a fair part of both words' uses.
_MIN_PHRASE_ARTICLES, _MIN_COHESION = 2, 0.15
_MAX_PHRASE_WORDS = 4

_Pair = tuple[str, str]


def keywords_of(fields: Mapping[str, Any], index: TextIndex) -> list[str]:
    """Returns the keywords of an article that is in the index, best first."""
    title, body = text_of(fields)
    boilerplate = set(index.boilerplate(fields.get("copy_of") or fields["number"]).tolist())
    own = "\n".join(each for each in passages(body) if passage_hash(each) not in boilerplate)
    return keywords(title, own, language_of(fields), index.frequencies)


def keywords(
    title: str, body: str, language: str, frequencies: Frequencies, count: int = 10
) -> list[str]:
    """Returns a text's keywords as it spells them, best first. `frequencies` should count it."""
    parts = [(clause, 1) for clause in clauses(body, language)]
    parts += [(clause, _TITLE_COUNT) for clause in clauses(title, language)]
    stemmed = [[stem(word, language) for word in clause] for clause, _ in parts]
    worth = _worth({word for clause in stemmed for word in clause}, language, frequencies)
    pairs = {pair for clause in stemmed for pair in pairwise(clause)}
    bound = _phrase_pairs([(a, b) for a, b in pairs if worth[a] and worth[b]], frequencies)

    counts: Counter[tuple[str, ...]] = Counter()
    spellings: dict[tuple[str, ...], Counter[str]] = {}
    for (clause, times), stems in zip(parts, stemmed, strict=True):
        for span in _spans(stems, bound):
            if worth[stems[span.start]]:
                key = tuple(stems[span])
                counts[key] += times
                spellings.setdefault(key, Counter())[_joined(clause[span])] += 1
    weights = {
        key: (1 + log(times)) * sum(worth[word] for word in key) / len(key) ** 0.5
        for key, times in counts.items()
    }
    best = sorted(weights, key=lambda key: (-weights[key], key))[:count]
    # In a tie the body's spelling wins, since headlines often capitalise every word.
    return [spellings[key].most_common(1)[0][0] for key in best]


def _worth(vocabulary: set[str], language: str, frequencies: Frequencies) -> dict[str, float]:
    """Returns each stem's weight as a keyword: 0 for common words, numbers and single letters."""
    hashes = hash_words(vocabulary)
    rarity, seen = frequencies.rarity(hashes, language), frequencies.with_term(hashes).clip(min=1)
    worth = (rarity > MIN_RARITY) * rarity * np.sqrt(seen / (seen + _HALF_TRUST_ARTICLES))
    return {
        word: value if len(word) > 1 and not word.isdigit() else 0
        for word, value in zip(vocabulary, worth.tolist(), strict=True)
    }


def _phrase_pairs(pairs: list[_Pair], frequencies: Frequencies) -> set[_Pair]:
    together = frequencies.with_pair(hash_words(map(" ".join, pairs)))
    first = frequencies.with_term(hash_words(word for word, _ in pairs))
    second = frequencies.with_term(hash_words(word for _, word in pairs))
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
    words = [*words[:-1], without_particles(words[-1])]
    gaps = ("" if is_unspaced(before + word) else " " for before, word in pairwise(words))
    return words[0] + "".join(gap + word for gap, word in zip(gaps, words[1:], strict=True))
