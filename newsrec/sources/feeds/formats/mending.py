"""Makes broken XML well-formed, so that a fault harms nothing outside its own element.

libxml2 can recover by itself, but after one stray tag it closes the wrong elements, and drops
every later `&amp;`.
"""

import re
from collections import Counter

# Before Python 3.11.5, a possessive repeat of a group may match too much, unless that is atomic.
_NAME = r"[A-Za-z_][\w.-]*+(?>:[A-Za-z_][\w.-]*+)?+"
_VALUE = r""""([^"]*+)"|'([^']*+)'|((?>(?!/>)[^\s<>])++)"""
_ATTRIBUTE = re.compile(rf"({_NAME})\s*+=\s*+(?:{_VALUE})", re.ASCII)
_TOKEN = re.compile(
    r"(?P<cdata><!\[CDATA\[(?>[^<\]]++|(?!<!\[CDATA\[|\]\]>|</item>|</entry>).)*+\]\]>)"
    r"|(?P<dropped><!\[CDATA\[|<!--(?>(?!<!--|-->).)*+-->|<\?[^<>]*+>)"
    rf"|</(?P<end>{_NAME})\s*+>"
    rf"|<(?P<start>{_NAME})(?P<attributes>(?>\s*+{_ATTRIBUTE.pattern}){{0,99}}+)"
    r"(?P<rest>[^<>]*+)>"
    r"|[<>]|[^<>]++",
    re.DOTALL | re.ASCII,
)
_UNSAFE = re.compile(r"""[<>"]|&(?!(?:amp|lt|gt|quot|apos);)""")
_ENTRIES = ("item", "entry")
_CONTAINERS = (*_ENTRIES, "channel")


def mended(xml: str) -> str:
    """Returns the XML with its tags paired and its attributes quoted. What is no tag is text."""
    out = _Writer()
    for token in _TOKEN.finditer(xml):
        if token["start"]:
            tag, rest = f"<{token['start']}{_quoted(token['attributes'])}", token["rest"].strip()
            # Unless it is closed, `<Blue Harbour>` is text, and `<br>` is an empty element.
            unclosed = f"{tag}/>" if rest in ("", "/") else _escaped(token[0])
            if rest.endswith("/"):
                out.pieces.append(unclosed)
            else:
                out.start(token["start"], f"{tag}>", unclosed)
        elif token["end"] and out.is_open(token["end"]):
            out.end(token["end"])
        elif not token["dropped"]:
            out.pieces.append(token["cdata"] or _escaped(token[0]))
    return "".join(out.pieces)


class _Writer:
    """The output so far, in which a start tag takes its place only once its end tag comes."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._open: list[tuple[str, str, int]] = []  # each one's name, start tag and place
        self._counts = Counter[str]()

    def is_open(self, name: str) -> bool:
        return self._counts[name.lower()] > 0

    def start(self, name: str, tag: str, unclosed: str) -> None:
        if name in _ENTRIES and self.is_open(name):
            self.end(name)
        self._open.append((name, tag, len(self.pieces)))
        self._counts[name.lower()] += 1
        self.pieces.append(unclosed)

    def end(self, name: str) -> None:
        while True:
            inner, tag, place = self._open.pop()
            self._counts[inner.lower()] -= 1
            is_the_one = inner.lower() == name.lower()
            if is_the_one or inner in _CONTAINERS:
                self.pieces[place] = tag
                self.pieces.append(f"</{inner}>")
            if is_the_one:
                return


def _quoted(attributes: str) -> str:
    values = {name: "".join(value) for name, *value in _ATTRIBUTE.findall(attributes)}
    return "".join(f' {name}="{_escaped(value)}"' for name, value in values.items())


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"&#{ord(found[0])};", text)
