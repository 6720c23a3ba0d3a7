"""Finds the direction in which a text is read."""

import re
from typing import Literal, TypeAlias

from newsrec.text.language.tags import base_language

Direction: TypeAlias = Literal["ltr", "rtl"]

_RTL_LANGUAGES = frozenset(("ar", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"))
_RTL_LETTER = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def direction_of(text: str, language: str = "") -> Direction:
    """Returns the direction of most of a text's words, unless its language is read right to left.

    Browsers go by the first letter, which is wrong for an Arabic headline that starts "iPhone".
    """
    if not _RTL_LETTER.search(text):
        return "ltr"
    words = [word for word in text.split() if any(map(str.isalpha, word))]
    is_most = 2 * sum(bool(_RTL_LETTER.search(word)) for word in words) >= len(words)
    return "rtl" if is_most or base_language(language) in _RTL_LANGUAGES else "ltr"
