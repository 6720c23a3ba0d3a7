"""Decodes and parses a page's HTML, and reads its meta tags."""

import re
from collections import defaultdict
from contextlib import suppress

import webencodings
from lxml import etree

from newsrec.text.plain_text import one_line

Element = etree._Element

_NEAR = 60  # elements, within which a byline and a date follow their headline
_PRESCAN_BYTES = 100_000  # browsers start again if they meet a declaration late
_DECLARED = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?:meta|\?xml)\s[^<>]*?(?:charset|encoding)\s*=\s*["']?\s*([\w.:-]+)""",
    re.IGNORECASE | re.DOTALL,
)
# The Encoding Standard reads GBK with the decoder of its superset.
_GB18030 = {"gbk": "gb18030"}
# A declaration that could be read as ASCII isn't in UTF-16, whatever it says.
_MISDECLARED = {"utf-16le": "utf-8", "utf-16be": "utf-8", "x-user-defined": "windows-1252"}


def decode(data: bytes, charset: str | None = None) -> str:
    """Returns a page's text, by its byte order mark, else `charset`, else its own declaration.

    Unlike a browser, it reads valid UTF-8 as that, since saved pages keep their old declarations.
    """
    # Other encodings are almost never valid UTF-8 by chance, but for those that look like ASCII.
    if not data.isascii():
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    name = _encoding_of(charset or "") or _declared_in(data)
    if name is None and charset:  # a name that only Python knows, from --encoding
        with suppress(LookupError, ValueError):
            return data.decode(charset, "replace")
    text: str = webencodings.decode(data, _GB18030.get(name or "", name or "windows-1252"))[0]
    return text


def parse(text: str) -> Element:
    """Returns the page's root element, which is empty if the text holds no HTML."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(text.replace("\0", "").encode("utf-8", "replace") or b" ", parser)
    return etree.Element("html") if root is None else root


def select(element: Element, path: str) -> list[Element]:
    """Returns the elements that an XPath finds."""
    found = element.xpath(path)
    return [each for each in found if isinstance(each, Element)] if isinstance(found, list) else []


def after_headline(root: Element, condition: str) -> list[Element]:
    """Returns the elements that meet a condition among the first few after the page's <h1>."""
    heading = "(//h1[not(a or ancestor::a)])[1]"  # one that is a link is the site's name
    return select(root, f"{heading}/following::*[position() <= {_NEAR}][{condition}]")


def html_of(element: Element) -> str:
    return etree.tostring(element, encoding="unicode", method="html", with_tail=False)


def text_of(element: Element) -> str:
    """Returns the words that an element shows, on one line."""
    parts = element.xpath(".//text()[not(parent::script or parent::style)] | .//br")
    assert isinstance(parts, list)
    return one_line("".join(part if isinstance(part, str) else " " for part in parts))


class MetaTags:
    """The contents of a page's meta tags, whose names are compared in lower case."""

    def __init__(self, root: Element) -> None:
        self._contents: defaultdict[str, list[str]] = defaultdict(list)
        for tag in root.iter("meta"):
            names = " ".join(tag.get(each) or "" for each in ("property", "name", "http-equiv"))
            if tag.get("itemprop") and not select(tag, "ancestor::body"):
                names += f" {tag.get('itemprop')}"
            if content := (tag.get("content") or "").strip():
                for name in set(names.lower().split()):
                    self._contents[name].append(content)

    def all(self, *names: str) -> list[str]:
        return [content for name in names for content in self._contents.get(name, ())]

    def like(self, pattern: re.Pattern[str]) -> list[str]:
        """Returns the contents of the tags whose whole names match."""
        return self.all(*filter(pattern.fullmatch, self._contents))

    def first(self, *names: str) -> str:
        return next(iter(self.all(*names)), "")


def _encoding_of(label: str) -> str | None:
    encoding = webencodings.lookup(label)
    return encoding.name if encoding and encoding.name != "replacement" else None


def _declared_in(data: bytes) -> str | None:
    labels = (label.decode() for label in _DECLARED.findall(data[:_PRESCAN_BYTES]))
    name = next(filter(None, map(_encoding_of, labels)), None)
    return name and _MISDECLARED.get(name, name)
