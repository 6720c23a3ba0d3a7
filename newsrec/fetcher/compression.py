"""Decompresses up to a limit, so that a small response can't fill the memory."""

import zlib

from newsrec.fetcher.errors import FetchError, OverLimitError

_GZIP_START = b"\x1f\x8b"
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


def decompress(data: bytes, limit: int) -> bytes:
    stream = zlib.decompressobj(_GZIP_OR_ZLIB)
    try:
        plain = stream.decompress(data, limit + 1)
    except zlib.error:
        raise FetchError("holds damaged compressed data") from None
    check_size(len(plain), limit)
    if not stream.eof:
        raise FetchError("holds compressed data that is cut short")
    return plain


def unpacked(document: bytes, limit: int) -> bytes:
    """Decompresses a document if it is gzip, as sitemaps often are whatever their headers say."""
    return decompress(document, limit) if document.startswith(_GZIP_START) else document


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise OverLimitError(f"is larger than {limit:,} bytes (NEWSREC_FETCH_MEGABYTES)")
