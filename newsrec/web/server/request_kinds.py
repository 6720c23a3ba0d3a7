"""Sorts requests by what they may wait for, so that one store's trouble holds up no other kind."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

_READERS = r"readers/(?P<reader>[^/]+)"
_WIDGET = r"widget/(?:picks|layout)"
_RELATED = r"articles/[^/]+/related"
_PAGES = {
    "GET": f"api/v1/(?:{_READERS}/(?:recommended|hot)|hot|{_RELATED}|{_WIDGET})|healthz|readyz",
    "POST": f"api/v1/(?:{_READERS}/layout|{_WIDGET})",
}
_LISTS = r"api/v1/(?:widget\.js|pictures/[^/]+)|metrics"
_APP_PAGES = r"|hot|sections(?:/.+)?"
# With these cookies an app's page has more to do: a first request to record, or a message to show.
_COOKIES_FOR_A_THREAD = re.compile(r"(?:^|; *)(?:newsrec_first_\d+|messages)=")


class RequestKind(Enum):
    PAGE = auto()  # needs only memory and Redis, or reads with a deadline
    LIST = auto()  # may ask other stores, but soon gives up on them
    READ = auto()
    WRITE = auto()


class Classification(NamedTuple):
    kind: RequestKind
    reader: str | None = None  # whose page it is, as the path or the cookies spell them


class RequestClassifier:
    def __init__(self, mount: str = "") -> None:
        prefix = f"(?:{re.escape(mount)})?/"
        self._pages = {
            method: re.compile(f"{prefix}(?:{paths})") for method, paths in _PAGES.items()
        }
        self._app_page = re.compile(f"{prefix}(?:{_APP_PAGES})").fullmatch
        self._list = re.compile(f"{prefix}(?:{_LISTS})").fullmatch

    def classify(
        self, method: str, raw_path: str, headers: Iterable[tuple[bytes, bytes]] = ()
    ) -> Classification:
        if method in self._pages and (page := self._pages[method].fullmatch(raw_path)):
            return Classification(RequestKind.PAGE, page["reader"])
        if method == "GET" and self._app_page(raw_path):
            cookies = b"; ".join(v for name, v in headers if name == b"cookie").decode("latin-1")
            if not _COOKIES_FOR_A_THREAD.search(cookies):
                return Classification(RequestKind.PAGE, cookies or None)
        if self._list(raw_path):
            return Classification(RequestKind.LIST)
        return Classification(
            RequestKind.READ if method in ("GET", "HEAD", "OPTIONS") else RequestKind.WRITE
        )
