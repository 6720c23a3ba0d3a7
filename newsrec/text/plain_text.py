"""Turns HTML and loose text into plain paragraphs with a blank line between them."""

import html
import re

import nh3

_BLOCKS = {
    *("p", "div", "br", "hr", "pre", "blockquote", "section", "article", "header", "footer"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "dd", "ul", "ol", "figure", "figcaption"),
    *("table", "tr", "td", "th"),
}
_NOT_PROSE = {"script", "style", "iframe", "noscript", "object", "svg", "template", "title"}
_CELL = re.compile(r"</?t[dh]>")
_TAG = re.compile(r"</?\w+>")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_SIGN_OF_HTML = re.compile(r"</[a-z]\w*>|<br ?/?>|<img\s|&#?\w+;", re.IGNORECASE)
_UNPRINTABLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff]"
)


def from_html(markup: str) -> str:
    # nh3 leaves only bare block tags and escaped text, which a pattern can then take apart.
    safe = nh3.clean(
        _UNPRINTABLE.sub("", markup),
        tags=_BLOCKS,
        clean_content_tags=_NOT_PROSE,
        attributes={"*": set()},
    )
    if _TAG.search(safe):
        safe = _TAG.sub("\n\n", one_line(_CELL.sub(" ", safe)))
    return from_text(html.unescape(safe))


def from_text(text: str) -> str:
    paragraphs = map(one_line, _BLANK_LINE.split(_UNPRINTABLE.sub("", text)))
    return "\n\n".join(filter(None, paragraphs))


def from_either(text: str) -> str:
    """Returns the plain text of a field that may or may not hold HTML. `a <b` stays as it is."""
    return from_html(text) if _SIGN_OF_HTML.search(text) else from_text(text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    start = text[: length - 1]
    # Chinese has no spaces to cut at.
    space = start.rfind(" ", length * 3 // 4)
    return (start[:space] if space > 0 else start).rstrip() + "…"
