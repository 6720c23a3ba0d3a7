"""Reads a user agent: whether it is a known crawler's, and which kind of device it names."""

import re
from functools import lru_cache

from crawleruseragents import CRAWLER_USER_AGENTS_DATA  # type: ignore[import-untyped]
from django.http import HttpRequest

_LONGEST = 512  # characters of a user agent that are looked at
# HTTP libraries and headless browsers are also how a site is tested.
_TESTING_TAGS = {"http-library", "browser-automation"}
# The list's patterns that also match people: an Android build, Sogou's browser, ViewSonic's
# tablets. Sogou's and Sonic's crawlers declare themselves.
_ALSO_PEOPLE = {r"AP3A\.240617\.008", "Sogou", "Sonic"}

_LISTED = [
    re.compile(entry["pattern"])
    for entry in CRAWLER_USER_AGENTS_DATA
    if entry["pattern"] not in _ALSO_PEOPLE and not set(entry["tags"]) <= _TESTING_TAGS
]
# Words that only crawlers send, listed or not. Cubot makes phones, and MSIE is Internet Explorer.
_DECLARED = re.compile(
    r"(?<!cu)bot\b|crawl|spider|scrap(?:er|y)|https?://|compatible; (?!MSIE)", re.IGNORECASE
)
# Android's web view, or iOS's, which leaves out "Safari". An app adds its name to these, and the
# list has that name for the app's link previews.
_IN_APP_BROWSER = re.compile(r"; wv\)|\(KHTML, like Gecko\) Mobile/\w+ (?!Safari)")


def device_of(request: HttpRequest) -> str:
    return "mobile" if "Mobi" in _user_agent(request) else "desktop"


def from_crawler(request: HttpRequest) -> bool:
    return is_crawler(_user_agent(request))


def _user_agent(request: HttpRequest) -> str:
    return str(request.META.get("HTTP_USER_AGENT", ""))


def is_crawler(user_agent: str) -> bool:
    return _is_crawler(user_agent[:_LONGEST])


@lru_cache(maxsize=4096)  # going through the list takes about as long as ranking a page
def _is_crawler(user_agent: str) -> bool:
    if _DECLARED.search(user_agent):
        return True
    if _IN_APP_BROWSER.search(user_agent):
        return False
    return any(pattern.search(user_agent) for pattern in _LISTED)
