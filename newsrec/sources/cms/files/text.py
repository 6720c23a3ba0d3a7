"""Reads a CMS's file as pieces of text, whatever PHP and old databases have left in it."""

import codecs
import re
from collections.abc import Iterator

from newsrec.files.formats.source import SourceFile

PIECE_BYTES = 2**18
# PHP prints these into whatever it is writing, as HTML or as plain text.
PHP_WARNING = re.compile(
    r"(?:<br />\s*<b>|\n(?:PHP )?)(?:Warning|Notice|Deprecated|Strict Standards)(?:</b>)?: "
    r".{1,2000}? on line (?:<b>\d+</b><br />|\d+)"
)

_DECLARED = re.compile(rb"""<\?xml [^>]*?encoding=["']([\w-]+)""")
_STRAY_BYTES = "newsrec.stray_bytes"


def pieces_of(source: SourceFile) -> Iterator[str]:
    """Yields the file's text. XML says its own encoding, and may have stray bytes of another."""
    with source.open() as file:
        piece = file.read(PIECE_BYTES)
        encoding, errors = source.encoding, "strict"
        if piece.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            encoding = "utf-16"
        elif declared := _DECLARED.search(piece, 0, 10_000):
            errors = _STRAY_BYTES
            if codecs.lookup(encoding).name == "utf-8":
                encoding = declared[1].decode()
        decoder = codecs.getincrementaldecoder(encoding)(errors)
        yield decoder.decode(piece).removeprefix("\ufeff")
        while piece := file.read(PIECE_BYTES):
            yield decoder.decode(piece)


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_windows_text)
