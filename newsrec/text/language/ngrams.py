"""Cuts text into character n-grams, which match compounds and the forms that a stemmer misses."""

import re
from functools import lru_cache
from itertools import groupby
from unicodedata import category

from newsrec.text.language.folding import fold
from newsrec.text.language.hashing import hash_words
from newsrec.text.language.words import HAN, HANGUL, KANA, unsegmented

_SIZES = (4,)
# A character of these scripts is a whole syllable.
_SYLLABIC_SIZES = (1, 2)
_SCRIPT_RUN = re.compile(f"(?P<syllabic>[{HAN}{HANGUL}{KANA}]+)|[^{HAN}{HANGUL}{KANA}]+")
_AROUND = ((0, 1), (-1, 1), (0, 2))
_CACHED_WORDS = 1 << 14


def ngrams(text: str) -> list[int]:
    """Returns the hashes of a text's n-grams, none of which equals a word's."""
    return [ngram for word in unsegmented(text) for ngram in _of_word(word)]


def punctuation(headline: str) -> list[int]:
    """Returns the hashes of a headline's marks, alone and with what stands on either side.

    They tell its genre: a question, a quotation, a label before a colon, a column's exclamation.
    """
    outline = (c if category(c)[0] == "P" else "a" for c in headline)
    shape = "^" + "".join(c for c, _ in groupby(outline)) + "$"
    marks = [place for place, c in enumerate(shape) if c not in "^a$"]
    around = (shape[at + left : at + right] for at in marks for left, right in _AROUND)
    return list(hash_words(f"#{each}#" for each in around).tolist())


@lru_cache(_CACHED_WORDS)
def _of_word(word: str) -> tuple[int, ...]:
    found: list[str] = []
    for run in _SCRIPT_RUN.finditer(fold(word)):
        for size in _SYLLABIC_SIZES if run["syllabic"] else _SIZES:
            padded = f" {run[0]} " if size > 1 else run[0]
            found += (f"#{padded[end - size : end]}" for end in range(size, len(padded) + 1))
    return tuple(hash_words(found).tolist())
