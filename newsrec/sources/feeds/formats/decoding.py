"""Decodes a feed's bytes, which often aren't in the encoding that the feed declares."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

import webencodings

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}
_DECLARED = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']\s*([\w.:-]+)""")
# Python's codecs of these names lack characters that browsers read, which the others have.
_CODECS = {
    "big5hkscs": ("cp950", "big5hkscs"),
    "euc_jp": ("euc_jp", "euc_jis_2004"),
    "gbk": ("gb18030",),
    "iso2022_jp": ("iso2022_jp_ext",),
}
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def decode(data: bytes, encoding: str | None = None) -> str:
    """Returns a feed's text. `encoding`, the server's or the user's, beats the XML declaration."""
    for mark, name in _MARKS.items():
        if data.startswith(mark):
            return data.decode(name, "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    labels = [encoding or "", *(label.decode() for label in _DECLARED.findall(data[:1000]))]
    claims = [name for label in labels for name in _codecs(label)]
    # Other encodings are almost never valid UTF-8 by chance, but for the seven-bit ones.
    names = [*claims, "utf-8"] if b"\x1b$" in data else ["utf-8", *claims]
    for name in names:
        with suppress(ValueError):
            return data.decode(name)
    # A headline that was cut in the middle of a character must not garble all the others.
    nearest = min(names, key=lambda name: data.decode(name, "replace").count("\ufffd"))
    if nearest != "utf-8":
        return data.decode(nearest, "replace")
    return _STRAY_BYTE.sub(_as_western, data.decode("utf-8", "surrogateescape"))


def _codecs(label: str) -> Iterator[str]:
    """Yields the codecs that a label may mean: as browsers read it, or else as Python does."""
    with suppress(LookupError, ValueError):
        known = webencodings.lookup(label) or webencodings.lookup(codecs.lookup(label).name)
        if known and known.name not in ("replacement", "x-user-defined"):
            label = known.codec_info.name
        name = codecs.lookup(label).name
        b"<".decode(name, "replace")  # which fails for a codec that is no character set
        if not name.startswith(("utf-16", "utf-32")):
            yield from _CODECS.get(name, (name,))


def _as_western(stray: re.Match[str]) -> str:
    return stray[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")
