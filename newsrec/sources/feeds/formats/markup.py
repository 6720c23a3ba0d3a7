"""Makes published XML safe to parse, and repairs its commonest faults."""

import html
import re
from html.entities import html5
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from newsrec.fetcher.errors import FeedError

_ROOT = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(?P<tag>(?:\w+:)?(?P<name>rss|rdf|feed|urlset|sitemapindex|opml))(?:\s[^<>]*)?/?>",
    re.DOTALL | re.IGNORECASE,
)
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!amp;|[lg]t;)(?:#?\w{1,32};)?", re.DOTALL)
_QUOTES = {'"': "&quot;", "'": "&apos;"}
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def root_element(text: str) -> tuple[str, str] | None:
    """Returns the root's name and XML, without the DOCTYPE, so that no entity is ever expanded."""
    root = next((found for found in _ROOT.finditer(text) if found["tag"]), None)
    if root is None:
        return None
    xml = root[0] if root[0].endswith("/>") else text[root.start() : _end(text, root["tag"])]
    return root["name"].lower(), _FORBIDDEN.sub("", _AMPERSAND.sub(_escaped, xml))


def tree(xml: str) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(xml)
    except ElementTree.ParseError as error:
        raise FeedError(f"is not well-formed XML: {error}, counted from its root") from None


def _end(text: str, tag: str) -> int:
    ends = [found.end() for found in re.finditer(rf"</{tag}\s*>", text, re.IGNORECASE)]
    if not ends:
        # Half an entry would replace the whole one.
        raise FeedError(f"is cut short: it has no </{tag}>")
    return ends[-1]


def _escaped(found: re.Match[str]) -> str:
    """Escapes a bare ampersand or an HTML entity, neither of which XML knows."""
    if found[0].startswith("<"):
        return found[0]
    is_known = found[0].startswith("&#") or found[0][1:] in html5
    return escape(html.unescape(found[0]) if is_known else found[0], _QUOTES)
