"""Cuts an article's HTML down to its paragraphs, links and emphasis."""

import re

import nh3

from newsrec.text.plain_text import (
    ATTRIBUTES,
    BLANK_LINE,
    BLOCKS,
    NOT_PROSE,
    from_blocks,
    printable,
)

_INLINE = {"a", "em", "i", "strong", "b", "u", "s", "del", "sub", "sup", "code", "cite", "q"}
# Pictures are left out, since one may be a tracker, so a caption would have nothing above it.
_DROPPED = NOT_PROSE | {"figcaption"}
_SPANS = {"colspan", "rowspan"}
_CLEANER = nh3.Cleaner(
    tags=(BLOCKS | _INLINE) - _DROPPED,
    clean_content_tags=_DROPPED,
    attributes={"*": set(), "a": {"href"}, "ol": {"start"}, "td": _SPANS, "th": _SPANS},
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
)
_INLINE_TAG = re.compile(rf"</?(?:{'|'.join(sorted(_INLINE))}){ATTRIBUTES}>")
# Before there was <figcaption>, as in WordPress's classic editor, a class marked a caption.
_CAPTION = re.compile(
    r"""<(p|div|span|dd)\s[^<>]{0,500}?class=["'](?:[\w -]{0,200} )?"""
    r"""(?:wp-caption-(?:text|dd)|(?:(?:image|img|photo|media)[-_]+)?caption)[ "'][^<>]{0,500}>"""
    r"(?:(?!</?\1\b).){0,2000}</\1>",
    re.DOTALL,
)
_PARAGRAPH = re.compile(r"<(p|div)>")
_HEADLINE = re.compile(r"(</?)h1>")


def sanitised(markup: str) -> str:
    """Returns HTML that is safe to show. Without paragraph tags, blank lines make paragraphs."""
    if "caption" in markup:
        markup = _CAPTION.sub("", markup)
    safe = _HEADLINE.sub(r"\1h2>", _CLEANER.clean(printable(markup))).strip()
    if not _PARAGRAPH.search(safe) and len(parts := BLANK_LINE.split(safe)) > 1:
        return _CLEANER.clean("".join(f"<p>{part}</p>" for part in parts if part.strip()))
    return safe


def text_of(safe: str) -> str:
    """Returns the plain paragraphs of HTML that `sanitised` gave."""
    return from_blocks(_INLINE_TAG.sub("", safe))
