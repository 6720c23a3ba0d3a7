"""Reads the elements of RSS and Atom by namespace and name, whatever a feed's own prefixes are."""

import html
import re
from base64 import b64decode
from contextlib import suppress
from functools import cached_property, lru_cache
from urllib.parse import urljoin

from lxml import etree

from newsrec.fetcher.errors import FeedError
from newsrec.sources.feeds.formats.mending import mended

# Our prefix for each namespace, by how its URI ends. RSS and Atom go without one.
_PREFIXES = {
    r"http://(www\.w3\.org/2005/atom|purl\.org/(atom/ns|rss/1\.0))": "",
    r"backend\.userland\.com/rss.*": "",
    r"purl\.org/rss/1\.0/modules/content": "content",
    r"purl\.org/dc/elements/1\.[01]": "dc",
    r"purl\.org/dc/terms": "dcterms",
    r"(video\.)?search\.yahoo\.com/mrss|rssboard\.org/media-rss": "media",
    r"itunes\.com/dtds/podcast-1\.0\.dtd": "itunes",
    r"rssnamespace\.org/feedburner/ext/1\.0": "feedburner",
    r"w3\.org/1999/xhtml": "xhtml",
    r"w3\.org/2007/app|purl\.org/atom/app": "app",
    r"wordpress\.org/export/[\d.]+": "wp",
    r"schemas\.google\.com/blogger/.*": "blogger",
}
_VOID = {"br", "hr", "img", "source", "wbr"}
# What Windows-1252 means by the control characters that it becomes when read as Latin-1.
_WESTERN = {code: bytes([code]).decode("cp1252", "ignore") or code for code in range(0x80, 0xA0)}
_CONTROL = re.compile("[\x80-\x9f]")


class Element:
    """An element, named like `title` or `media:content`. All names are in lower case."""

    def __init__(self, node: etree._Element, parent: "Element | None" = None) -> None:
        self._node = node
        self.name = _name(node.tag, node.prefix)
        self.attributes = {_local(str(key)): str(value).strip() for key, value in node.items()}
        self.has_children = len(node) > 0
        self.base: str = parent.base if parent else ""
        self.base = self.resolved(self.get("base")) or self.base
        self.language: str = self.attributes.get("lang", parent.language if parent else "")

    @cached_property
    def children(self) -> list["Element"]:
        return [Element(node, self) for node in self._node]

    def all(self, *names: str) -> list["Element"]:
        """Returns the direct children with any of these names, in the document's order."""
        return [child for child in self.children if child.name in names]

    def first(self, *names: str) -> "Element | None":
        """Returns the first direct child that isn't blank, of the earliest name that has one."""
        return next((child for name in names for child in self.all(name) if child.text), None)

    def text_of(self, *names: str) -> str:
        return child.text if (child := self.first(*names)) else ""

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def resolved(self, link: str) -> str:
        """Returns a link as seen from the element's `xml:base`."""
        with suppress(ValueError):
            return urljoin(self.base, re.sub(r"^(\w+://)/+", r"\1", link))
        return ""

    @cached_property
    def text(self) -> str:
        """The element's content, in which any elements are written as HTML tags."""
        is_xhtml = "xhtml" in self.get("type").lower() + self.name
        # XHTML comes inside a <div> that is no part of it.
        is_wrapped = (
            is_xhtml and not self.own_text and [_local(n.tag) for n in self._node] == ["div"]
        )
        text = _inner(self._node[0] if is_wrapped else self._node, is_xhtml=is_xhtml)
        if self.get("mode") == "base64" or self.get("type") == "application/octet-stream":
            with suppress(ValueError):
                text = b64decode(text).decode()
        return _without_mojibake(text.strip())

    @property
    def own_text(self) -> str:
        """The element's text, without its children's."""
        pieces = (self._node.text, *(child.tail for child in self._node))
        return _without_mojibake("".join(filter(None, pieces)).strip())


def read_root(xml: str) -> Element:
    """Parses the XML that `markup.root_element` returned, mending it if need be."""
    with suppress(FeedError):
        return _parsed(xml)
    return _parsed(mended(xml))


def _parsed(xml: str) -> Element:
    parser = etree.XMLParser(
        recover=True,  # from lesser errors only, such as a prefix that was never declared
        resolve_entities=False,
        no_network=True,
        huge_tree=True,  # a picture written into the text may pass libxml2's own limit
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(xml.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise FeedError(f"can't be read as RSS or Atom: {error}") from None
    if errors := parser.error_log.filter_from_fatals():
        raise FeedError(f"can't be read as RSS or Atom: {errors[0].message}")
    return Element(root)


@lru_cache(maxsize=1024)
def _name(tag: str, prefix: str | None) -> str:
    namespace, _, name = tag.lower().rpartition("}")
    known = (ours for end, ours in _PREFIXES.items() if re.search(f"(?:{end})[/#]?$", namespace))
    # Feeds misspell a namespace more often than its usual prefix.
    prefix = next(known, prefix)
    return f"{prefix.lower()}:{name}" if prefix else name


def _local(name: str) -> str:
    return name.rpartition("}")[2].rpartition(":")[2].lower()


def _inner(node: etree._Element, *, is_xhtml: bool) -> str:
    """Returns what a node holds as HTML. Outside XHTML, the text between its tags is HTML too."""
    written = html.escape if is_xhtml else str
    pieces = [written(node.text or "")]
    for child in node:
        name = _local(child.tag)
        attributes = "".join(f' {_local(str(k))}="{html.escape(str(v))}"' for k, v in child.items())
        inner = _inner(child, is_xhtml=is_xhtml)
        end = "" if name in _VOID else f"</{name}>"
        pieces += f"<{name}{attributes}>{inner}{end}", written(child.tail or "")
    return "".join(pieces)


def _without_mojibake(text: str) -> str:
    """Repairs UTF-8 or Windows-1252 that the publisher's own software read as Latin-1."""
    with suppress(UnicodeError):
        text = text.encode("latin-1").decode()
    return text.translate(_WESTERN) if _CONTROL.search(text) else text
