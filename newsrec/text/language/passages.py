"""Cuts a body into passages, the units in which boilerplate is recognised."""

import re
from zlib import crc32

from newsrec.text.language.words import MAX_CHARACTERS

_BREAK = re.compile(r"""\n|(?<=[.!?…؟।۔։።])["'”’»)\]]*\s|(?<=[。！？])""")


def passages(body: str) -> list[str]:
    """Returns a body's sentences, and the lines that end without a full stop."""
    return list(filter(None, map(str.strip, _BREAK.split(body[:MAX_CHARACTERS]))))


def passage_hash(passage: str) -> int:
    """Returns a hash that ignores letter case and spacing."""
    return crc32("".join(passage.casefold().split()).encode(errors="replace"))
