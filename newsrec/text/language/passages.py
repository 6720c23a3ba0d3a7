"""Cuts a body into passages, the units in which boilerplate is recognised."""

import re
from zlib import crc32

from newsrec.text.language.words import MAX_CHARACTERS

_BREAK = re.compile(r"""\n|(?<=[.!?…؟।۔։።])["'”’»)\]]*\s|(?<=[。！？])""")
_FIGURE = re.compile(r"(?<![A-Za-z\d])\d[\d.,]*")  # but not the digits of a word such as A320
# Fewer ordinary words than this may stand between names in any two sentences.
_MIN_ORDINARY_WORDS = 5


def passages(body: str) -> list[str]:
    """Returns a body's sentences, and the lines that end without a full stop."""
    return list(filter(None, map(str.strip, _BREAK.split(body[:MAX_CHARACTERS]))))


def passage_hash(passage: str) -> int:
    """Returns a hash that ignores spacing, and the figures, names and addresses filled in."""
    words = _FIGURE.sub("", passage).split()
    ordinary = [word for word in words if word == word.lower() and "@" not in word]
    kept = ordinary if len(ordinary) >= _MIN_ORDINARY_WORDS else words
    return crc32("".join(kept).casefold().encode(errors="replace"))
