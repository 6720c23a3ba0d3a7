"""Sorts requests by what they may wait for, so that one store's trouble holds up no other kind."""

import re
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


class RequestKind(Enum):
    PAGE = auto()  # needs only memory and Redis, or reads with a deadline
    LIST = auto()  # may ask other stores, but soon gives up on them
    READ = auto()
    WRITE = auto()


class Classification(NamedTuple):
    kind: RequestKind
    reader: str | None = None  # whose page it is, as the path spells them


class RequestClassifier:
    def __init__(self, mount: str = "") -> None:
        prefix = f"(?:{re.escape(mount)})?/"
        self._pages = {
            method: re.compile(f"{prefix}(?:{paths})") for method, paths in _PAGES.items()
        }
        self._list = re.compile(f"{prefix}(?:{_LISTS})").fullmatch

    def classify(self, method: str, raw_path: str) -> Classification:
        if method in self._pages and (page := self._pages[method].fullmatch(raw_path)):
            return Classification(RequestKind.PAGE, page["reader"])
        if self._list(raw_path):
            return Classification(RequestKind.LIST)
        return Classification(
            RequestKind.READ if method in ("GET", "HEAD", "OPTIONS") else RequestKind.WRITE
        )
