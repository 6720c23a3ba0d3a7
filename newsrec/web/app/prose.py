"""Prepares an article's text for display.

Agencies start a body with its headline, often beside a slug: "(Floods) River bursts its banks".
"""

import re
from html import escape

from django.utils.safestring import SafeString, mark_safe
from django.utils.text import normalize_newlines

from newsrec.text.language.direction import direction_of
from newsrec.text.language.words import is_unspaced
from newsrec.text.plain_text import paragraphs_in
from newsrec.text.safe_html import text_of

_BLOCK = re.compile(r"<(p|div|h\d|ul|ol|blockquote)>")
_TAG = re.compile(r"<[^>]*>?")
_SAMPLE_CHARACTERS = 1000  # of a block, from which its direction is found
_FIRST_BLOCK = re.compile(r"((?:\s|<\w+>)*?)<(p|h\d)>(.{1,2000}?)</\2>", re.DOTALL)
_SLUG_OR_SPACE = re.compile(r"[(（][^)）]{1,12}[)）]|\s")


def paragraphs(body: str, title: str) -> list[str]:
    """Returns a plain body's paragraphs, without its headline."""
    found = paragraphs_in(body)
    return found[1:] if found and _bare(found[0]) == _bare(title) else found


def as_markup(paragraphs: list[str], language: str) -> SafeString:
    """Returns plain paragraphs as HTML, each in its own direction. `language` is a tag or empty."""
    lang = f' lang="{language}"' if language else ""
    blocks = (f'<p dir="{direction_of(p, language)}"{lang}>{escape(p)}</p>' for p in paragraphs)
    return mark_safe(normalize_newlines("".join(blocks)).replace("\n", "<br>"))


def markup(body_html: str, title: str, language: str = "") -> SafeString:
    """Returns sanitised HTML without its headline, and each block in its own text's direction."""
    if (first := _FIRST_BLOCK.match(body_html)) and _bare(text_of(first[3])) == _bare(title):
        body_html = first[1] + body_html[first.end() :]

    def directed(block: re.Match[str]) -> str:
        ahead = body_html[block.end() : block.end() + _SAMPLE_CHARACTERS]
        start = _TAG.sub("", ahead.partition(f"</{block[1]}>")[0])
        return f'<{block[1]} dir="{direction_of(start, language)}">'

    return mark_safe(_BLOCK.sub(directed, body_html))


def without_headline(excerpt: str, title: str) -> str:
    """Drops a leading headline, which can be found only in a script written without spaces."""
    parts = excerpt.split(" ") if is_unspaced(title) else []
    for count in range(1, len(parts)):
        if _bare("".join(parts[:count])).endswith(_bare(title)):
            return " ".join(parts[count:])
    return excerpt


def _bare(text: str) -> str:
    return _SLUG_OR_SPACE.sub("", text)
