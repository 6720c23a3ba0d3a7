"""The addresses of uploaded pictures. Any other picture's address passes through unchanged.

An article stores only the path within the site, so the site's own address is free to change.
"""

import re

from newsrec.base.config import config

PREFIX = "/api/v1/pictures/"
_UPLOADED = re.compile(rf"{PREFIX}[0-9a-f]{{32}}\.jpg")


def path_of(name: str) -> str:
    return f"{PREFIX}{name}.jpg"


def name_in(path: str) -> str:
    return path.removeprefix(PREFIX).removesuffix(".jpg")


def is_uploaded(url: str | None) -> bool:
    """Says whether an address, as it is stored, is an uploaded picture's."""
    return bool(url and _UPLOADED.fullmatch(url))


def as_stored(url: str | None) -> str | None:
    """Returns an address as an article stores it, which undoes `absolute`."""
    if not url or PREFIX not in url:
        return url
    return path if is_uploaded(path := url.removeprefix(_site())) else url


def absolute(url: str | None) -> str | None:
    """Returns an address for use away from the site, as in a card, a mail or a file."""
    return f"{_site()}{url}" if is_uploaded(url) else url


def for_own_pages(url: str | None) -> str | None:
    """Returns an address for the site's own pages, by whatever name the browser reached them."""
    return f"{config().mount}{path}" if is_uploaded(path := as_stored(url)) else url


def _site() -> str:
    return config().address.removesuffix("/")
