"""Spells an origin as browsers do in their Origin header."""

import re
from urllib.parse import urlsplit

from newsrec.base.errors import UserError

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[\w-]+(\.[\w-]+)*|\[[\da-f:]+\]", re.ASCII)


def normal_origin(text: str) -> str:
    try:
        return _respelled(text.strip())
    except ValueError:
        raise UserError(
            f"{text!r} isn't an origin. Give a scheme and a host, with no path or wildcard, as in "
            "https://www.example.com or http://localhost:3000."
        ) from None


def _respelled(text: str) -> str:
    url = urlsplit(text)
    host = (url.hostname or "").encode("idna").decode()
    host = f"[{host}]" if ":" in host else host
    more = url.path.strip("/") or url.query or url.fragment or "@" in url.netloc
    if url.scheme not in _DEFAULT_PORTS or not _HOST.fullmatch(host) or more:
        raise ValueError
    port = "" if url.port in (None, _DEFAULT_PORTS[url.scheme]) else f":{url.port}"
    return f"{url.scheme}://{host}{port}"
