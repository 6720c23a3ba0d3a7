"""Makes a post's address absolute, and finds the words that its HTML opens with."""

import re

from newsrec.articles.links import absolute
from newsrec.text.plain_text import from_html

OPENING_WORDS = 55  # as in the excerpts that WordPress makes

_OPENING_LENGTH = 500  # characters, for scripts that have no spaces
_LOOKED_AT = 500  # characters of HTML, which mostly hold the opening
_PLAIN_URL = re.compile(r"https?://[a-z0-9.-]+(?:/[\w%-][\w%.-]*)*/?")
_NOT_PROSE = re.compile(r"<(figure|table)\b(?>[^<]++|<(?!/?\1\b))*+</\1>")


def address(link: str, base: str = "") -> str:
    """Returns what `links.absolute` does, and quickly for the plain URL that most posts have."""
    return link if _PLAIN_URL.fullmatch(link) else absolute(link, base)


def opening_of(markup: str) -> str:
    """Returns the first words of a post's HTML as plain text, leaving out captions and tables."""
    prose = _NOT_PROSE.sub(" ", markup)
    length = _LOOKED_AT
    while len(words := from_html(prose[:length]).split()) <= OPENING_WORDS and length < len(prose):
        length *= 4
    return " ".join(words[:OPENING_WORDS])[:_OPENING_LENGTH].rstrip()
