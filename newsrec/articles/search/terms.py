"""Splits articles and search queries into terms."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise

from newsrec.text.words import MAX_CHARACTERS, is_unspaced

_ACCENT = re.compile("[\u0300-\u036f]")
_PUNCTUATION = re.compile(r"[^\w\s]|_")
_LONGEST = 40  # letters; more make an address or a code


def terms(text: str) -> list[str]:
    """Returns a text's distinct terms in order, without letter case, accents or a plural's s.

    A script without spaces gives each two neighbouring characters. A dictionary would cut a name
    one way in a sentence and another way alone, and then not find it.
    """
    folded = _ACCENT.sub("", unicodedata.normalize("NFKD", text[:MAX_CHARACTERS]).casefold())
    words = _PUNCTUATION.sub(_space_unless_mark, unicodedata.normalize("NFC", folded)).split()
    parts = _pairs(words) if is_unspaced(folded) else words
    return list(dict.fromkeys(_singular(part[:_LONGEST]) for part in parts))


def _space_unless_mark(match: re.Match[str]) -> str:
    """Returns a space, unless the match is a mark such as a Hindi vowel, which `\\w` leaves out."""
    return match[0] if unicodedata.category(match[0]).startswith("M") else " "


def _pairs(words: list[str]) -> Iterator[str]:
    for word in words:
        for unspaced, characters in groupby(word, is_unspaced):
            run = "".join(characters)
            yield from map("".join, pairwise(run)) if unspaced and len(run) > 1 else [run]


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 else word
