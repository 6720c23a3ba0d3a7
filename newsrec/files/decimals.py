"""Parses a number written with a decimal point or a decimal comma."""

import math
import re
from typing import Literal

DecimalMark = Literal[".", ","]

PLAIN = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$"
# 1,234 is a little over one in Paris, and over a thousand in London.
AMBIGUOUS = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
WITH_POINT = r"^[+-]?([0-9]*\.[0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?)$"
WITH_COMMA = r"^[+-]?([0-9]*,[0-9]+([eE][+-]?[0-9]+)?|[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?)$"

# As Chinese and Japanese keyboards type them, and the typographer's minus.
_AS_ASCII = str.maketrans("０１２３４５６７８９．，＋－−", "0123456789.,+--")
_GROUPING = re.compile(r"(?<=[0-9])[\s'’](?=[0-9]{3}(?![0-9]))")


def parse_number(text: str, mark: DecimalMark | None = None) -> float:
    """Parses a number. `mark` is the decimal mark that the rest of its column uses, if known."""
    text = _GROUPING.sub("", text if text.isascii() else text.translate(_AS_ASCII))
    if re.match(AMBIGUOUS, text):
        text = _settle(text, mark)
    elif re.match(WITH_POINT, text):
        text = text.replace(",", "")
    elif re.match(WITH_COMMA, text):
        text = text.replace(".", "").replace(",", ".")
    if not re.match(PLAIN, text) or not math.isfinite(number := float(text)):
        raise ValueError("is not a number")
    return number


def _settle(text: str, mark: DecimalMark | None) -> str:
    if "," in text and mark is not None:
        return text.replace(",", "." if mark == "," else "")
    if "." in text and mark != ",":
        return text
    raise ValueError("could be a fraction or thousands; write it like 1234 or 1.2340")
