"""Decodes a feed's bytes, which often aren't in the encoding that the feed declares."""

import codecs
import re
from contextlib import suppress

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}
_DECLARED = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
# As browsers do, read these names as the larger sets that their users really write.
_SUPERSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932"}
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def decode(data: bytes, encoding: str | None = None) -> str:
    """Returns a feed's text. `encoding`, the server's or the user's, beats the XML declaration."""
    for mark, name in _MARKS.items():
        if data.startswith(mark):
            return data.decode(name, "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    declared = [name.decode() for name in _DECLARED.findall(data[:1000])]
    claims = [encoding, *declared] if encoding else declared
    # Other encodings are almost never valid UTF-8 by chance, but for the seven-bit ones.
    for name in claims if b"\x1b$" in data else ["utf-8", *claims]:
        with suppress(ValueError, LookupError):
            name = codecs.lookup(name).name
            if not name.startswith(("utf-16", "utf-32")):
                return data.decode(_SUPERSETS.get(name, name))
    return _STRAY_BYTE.sub(_as_western, data.decode("utf-8", "surrogateescape"))


def _as_western(stray: re.Match[str]) -> str:
    return stray[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")
