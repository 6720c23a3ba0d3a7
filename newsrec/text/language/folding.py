"""Gives the different ways of writing one word a single form."""

import re
import unicodedata
from functools import lru_cache

CACHED_WORDS = 1 << 16

# Soft hyphens, zero-width and direction marks, variation selectors, and Arabic's stretching stroke.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u0640\u200b\u200d-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
    "\U000e0100-\U000e01ef]"
)
# What writers may leave out: accents, the vowel marks of Hebrew and Arabic, Devanagari's nukta,
# and the apostrophes, full stops and non-joiners inside a word.
_OPTIONAL = re.compile(
    "[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed\u093c'’ʻʼ\"׳״.\u200c]"
)
# In other scripts a mark makes another letter, as in й and が.
_LATIN_OR_GREEK = re.compile("[\u00c0-\u024f\u0370-\u03ff\u1e00-\u1fff]+")
# Normalising sorts each run of combining marks in quadratic time. No script needs so many.
_PILED_MARKS = re.compile(r"([^\w\s]{30})[^\w\s]+")
_DIGIT = re.compile(r"(?![0-9])\d")
_LETTERS = str.maketrans(
    dict(zip("ıłøđðħŧəёѐѝґ", "iloddhteееиг", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("أإآٱ", "ا")
    | dict.fromkeys("ىیئ", "ي")
    | dict.fromkeys("ةۀہ", "ه")
    | {"ؤ": "و", "ک": "ك", "\u0901": "\u0902"}
)


def normalise(text: str) -> str:
    """Returns a text as it reads: one encoding for each letter, and no invisible characters."""
    # NFKC would make a space of an accent typed for an apostrophe, and letters of a trade mark.
    text = _INVISIBLE.sub("", text).replace("´", "’").replace("™", "")
    # It also splits the vowel "am" of Thai and Lao, which their dictionaries have whole.
    text = unicodedata.normalize("NFKC", _PILED_MARKS.sub(r"\1", text))
    return text.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")


@lru_cache(CACHED_WORDS)
def fold(word: str) -> str:
    """Returns a normalised word without letter case or accents, and with ASCII digits."""
    word = _LATIN_OR_GREEK.sub(_decomposed, word.casefold())
    word = _DIGIT.sub(lambda digit: str(int(digit[0])), _OPTIONAL.sub("", word))
    return unicodedata.normalize("NFC", word).translate(_LETTERS)


def _decomposed(letters: re.Match[str]) -> str:
    return unicodedata.normalize("NFD", letters[0])
