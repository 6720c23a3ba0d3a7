"""Turns HTML and loose text into plain paragraphs with a blank line between them."""

import html
import re
from collections.abc import Set
from html.entities import html5

import nh3

BLOCKS = {
    *("p", "div", "br", "hr", "pre", "blockquote", "section", "article", "header", "footer"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "dd", "ul", "ol", "figure", "figcaption"),
    *("table", "tr", "td", "th"),
}
NOT_PROSE = {"script", "style", "iframe", "noscript", "object", "svg", "template", "title"}
ATTRIBUTES = r'(?: \w+="[^"]*")*'  # as nh3 writes them
_CELL = re.compile(rf"</?t[dh]{ATTRIBUTES}>")
_TAG = re.compile(rf"</?\w+{ATTRIBUTES}>")
BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_KNOWN = nh3.ALLOWED_TAGS | BLOCKS | NOT_PROSE | {"font", "html", "body"}
_ELEMENTS = "|".join(sorted(_KNOWN))
_SIGN_OF_HTML = re.compile(
    rf"</(?:{_ELEMENTS})>|<br ?/?>|<(?:img|p)\s[^<>=]*=|\A\s*<p>|<!-- wp:", re.IGNORECASE
)
_OPENING = re.compile(r"<([a-z][\w:-]*)(?=([^<>]*>)?)", re.IGNORECASE)
_CLOSING = re.compile(r"</([a-z][\w:-]*)", re.IGNORECASE)
_NEVER_CLOSED = {"br", "hr", "wbr", "img", "p", "li", "dt", "dd", "tr", "td", "th", "col"}
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-f]{1,6}|\w{2,32});", re.IGNORECASE)
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff](?:(?<=\x1b)\\[[0-9;]*m)?"
)
_CLEANER = nh3.Cleaner(tags=BLOCKS, clean_content_tags=NOT_PROSE, attributes={"*": set()})


def from_html(markup: str) -> str:
    return from_blocks(_CLEANER.clean(printable(markup)))


def from_blocks(safe: str) -> str:
    """Returns the paragraphs of what nh3 left: escaped text, and tags of `BLOCKS`."""
    text = _CELL.sub(" ", safe) if "<t" in safe else safe
    parts = _TAG.split(text) if "<" in safe else BLANK_LINE.split(text)
    return printable("\n\n".join(filter(None, (one_line(html.unescape(each)) for each in parts))))


def from_text(text: str) -> str:
    paragraphs = map(one_line, BLANK_LINE.split(printable(text)))
    return "\n\n".join(filter(None, paragraphs))


def paragraphs_in(body: str) -> list[str]:
    """Splits a plain body at blank lines, or failing those at line breaks."""
    parts = BLANK_LINE.split(body.strip())
    return [text for part in (parts if parts[1:] else body.splitlines()) if (text := part.strip())]


def from_either(text: str) -> str:
    """Returns the plain paragraphs of a field that may or may not hold HTML."""
    return from_text(without_markup(text))


def without_markup(text: str) -> str:
    """Returns a text with any tags and entities read. One that has neither stays as it is."""
    if markup := as_html(text):
        return from_html(markup)
    return _ENTITY.sub(_character, text) if "&" in text else text


def as_html(text: str) -> str:
    """Returns the HTML that a text is, or "" if it shows no sign of being any.

    What only looks like a tag, as in `Film <Blue Harbour>` or `a <b`, is escaped.
    """
    if "<" not in text or not _SIGN_OF_HTML.search(text):
        return ""
    return only_tags(text, _NEVER_CLOSED)


def only_tags(text: str, may_be_open: Set[str] = _KNOWN) -> str:
    """Escapes what only opens like a tag: it has no end or attribute, nor one of these names."""
    elements = may_be_open | {name.lower() for name in _CLOSING.findall(text)}

    def escaped_unless_tag(found: re.Match[str]) -> str:
        rest = found[2] or ""
        is_tag = found[1].lower() in elements or "=" in rest or rest.endswith("/>")
        return found[0] if is_tag else f"&lt;{found[1]}"

    return _OPENING.sub(escaped_unless_tag, text)


def _character(entity: re.Match[str]) -> str:
    is_known = entity[0][1] == "#" or entity[0][1:] in html5
    return html.unescape(entity[0]) if is_known else entity[0]


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    # No white space but the space is printable, and most texts need no splitting.
    return text.strip() if "  " not in text and text.isprintable() else " ".join(text.split())


def shortened(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    start = text[: length - 1]
    # Chinese has no spaces to cut at.
    space = start.rfind(" ", length * 3 // 4)
    return (start[:space] if space > 0 else start).rstrip() + "…"
