"""Sorts requests by what they may wait for, so that one store's trouble holds up no other kind."""

import re
from enum import Enum, auto
from typing import NamedTuple

_PAGES = r"api/v1/(?:readers/(?P<reader>[^/]+)/(?:recommended|hot)|hot)|healthz|readyz"
_LAYOUT = r"api/v1/readers/(?P<reader>[^/]+)/layout"
_LISTS = (
    r"api/v1/(?:articles/[^/]+/related|widget/(?:picks|layout)|widget\.js|pictures/[^/]+)|metrics"
)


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
            "GET": re.compile(f"{prefix}(?:{_PAGES})"),
            "POST": re.compile(prefix + _LAYOUT),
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
