"""Reads a feed's location as a user gives it on the command line: a file or a URL."""

import re
from pathlib import Path

from newsrec.fetcher.compression import check_size
from newsrec.fetcher.errors import FeedError
from newsrec.fetcher.fetch import Limits, checked_url

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://|feed:", re.IGNORECASE)
# Browsers and feed readers write feed://host/path and feed:https://host/path.
_FEED_SCHEME = re.compile(r"^feed:(//|(https?://))", re.IGNORECASE)


def is_url(place: str) -> bool:
    return bool(_SCHEME.match(place.strip()))


def web_address(place: str) -> str:
    url = _FEED_SCHEME.sub(lambda found: found[2] or "http://", place.strip())
    return str(checked_url(url).copy_with(fragment=None))


def read_file(place: str) -> bytes:
    limit = Limits.configured().size
    try:
        with Path(place).open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise FeedError("is neither a file nor a URL that starts with http(s)://") from None
    except OSError as error:
        raise FeedError(f"can't be read: {error.strerror}") from None
    check_size(len(data), limit)
    return data
