"""Takes WordPress's export format apart, one element of its channel at a time.

An export is printed by PHP, and is often not well-formed as a whole. A parser that recovers could
drop a post's password unnoticed, so each element is repaired if need be, and then parsed strictly.
"""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError, fromstring

from newsrec.base.errors import UserError
from newsrec.sources.cms.files.text import PHP_WARNING

MOST_CHARACTERS = 100_000_000  # of one item, with its comments

_ROOT = re.compile(r"<rss\s[^>]*wordpress\.org/export/[^>]*>")
_DECLARATION = re.compile(r"""xmlns:([\w.-]+)\s*=\s*["']([^"']*)""")
# Each namespace's address, which varies by version, and the name that it gets here.
_NAMESPACES = {
    "excerpt": re.compile(r"wordpress\.org/export/.*excerpt"),
    "wp": re.compile(r"wordpress\.org/export/"),
    "content": re.compile(r"purl\.org/rss/1\.0/modules/content"),
    "dc": re.compile(r"purl\.org/dc/elements"),
}
_CDATA = r"<!\[CDATA\[(?>[^\]]++|\](?!\]>))*+\]\]>"
_NAME = r"item|title|link|language|image|[\w.-]+:(?:author|category|tag|term)"
_START = re.compile(rf"<(?:{_NAME})(?:\s[^<>]*)?(?<!/)>|<!--|</(?:channel|rss)>")
_WHOLE = re.compile(
    rf"<({_NAME})[\s>](?>[^<]++|{_CDATA}|<(?!/\1\s*>|!\[CDATA\[))*+</\1\s*>"
    r"|<!--(?s:.*?)-->|</(channel|rss)>"
)
_LONGEST_TAG = 1000
_CDATA_SECTIONS = re.compile(f"({_CDATA})")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_AMPERSAND = re.compile(r"&(#?\w+;)?")


def is_export(start: str) -> bool:
    """Says whether a file that starts with this text is a WordPress export."""
    return not start.lstrip().startswith(("[", "{")) and _ROOT.search(start) is not None


def elements_in(pieces: Iterator[str]) -> Iterator[tuple[int, Element | None]]:
    """Yields each element with its line, or None for one that is beyond repair.

    Tags are named as in `{wp}post_id`. Raises UserError at the end of a file that is cut short.
    """
    text = next(pieces)
    root = _ROOT.search(text)
    assert root
    wrapper = _wrapper(root[0])
    counted, at, line, is_closed = 0, root.end(), 1, False
    while True:
        start = _START.search(text, at)
        if start and (whole := _WHOLE.match(text, start.start())):
            line += text.count("\n", counted, start.start())
            counted, at = start.start(), whole.end()
            if whole[1]:
                yield line, _parsed(wrapper, whole[0])
            is_closed = bool(whole[2]) or (is_closed and not whole[1])
            continue
        at = start.start() if start else max(at, len(text) - _LONGEST_TAG)
        line += text.count("\n", counted, at)
        text, counted, at = text[at:], 0, 0
        if len(text) > MOST_CHARACTERS:
            raise UserError(f"the element at line {line:,} never ends. Export the site again.")
        if more := _at_least(len(text), pieces):
            text += more
        elif is_closed and not start:
            return
        else:
            raise UserError(
                f"this export is cut short at line {line:,}, so nothing was imported. "
                "Export it again, with `wp export` or a year at a time if WordPress times out."
            )


def _at_least(length: int, pieces: Iterator[str]) -> str:
    """Returns the next pieces, enough to double a long element so that it is scanned few times."""
    taken = []
    for piece in pieces:
        taken.append(piece)
        if (length := length - len(piece)) < 0:
            break
    return "".join(taken)


def _wrapper(root: str) -> str:
    """Returns a start tag that declares the file's prefixes, and the usual ones if it doesn't."""
    names = {name: name for name in _NAMESPACES}
    for prefix, address in _DECLARATION.findall(root):
        known = (name for name, pattern in _NAMESPACES.items() if pattern.search(address))
        names[prefix] = next(known, names.get(prefix, "other"))
    return f"<channel {' '.join(f'xmlns:{prefix}={name!r}' for prefix, name in names.items())}>"


def _parsed(wrapper: str, element: str) -> Element | None:
    if " on line " not in element:  # a warning may be well-formed, yet spoil the value it is in
        with suppress(ParseError):
            return fromstring(f"{wrapper}{element}</channel>")[0]
    with suppress(ParseError):
        return fromstring(f"{wrapper}{_repaired(element)}</channel>")[0]
    return None


def _repaired(element: str) -> str:
    parts = _CDATA_SECTIONS.split(element)
    parts[::2] = (_AMPERSAND.sub(_escaped, PHP_WARNING.sub("", part)) for part in parts[::2])
    return _FORBIDDEN.sub(lambda found: " " * found[0].isspace(), "".join(parts))


def _escaped(reference: re.Match[str]) -> str:
    return html.escape(html.unescape(reference[0]))
