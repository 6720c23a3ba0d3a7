"""Tells from a URL alone that its page is no public article. Each reason reads on from the URL."""

import re
from urllib.parse import parse_qsl, urlsplit

from newsrec.articles.links import without_tracking

HOME, SEARCH, PREVIEW = "is a home page", "is a search page", "is a preview or a draft"

_HOME_PATH = re.compile(r"(/(index|default)\.\w+|/home)?/?", re.I)
_SEARCH_PATH = re.compile(
    r"(/\w\w)?/(search|find|suche|recherche|buscar|busca|cerca|zoeken|szukaj)(\.\w+)?(/|$)", re.I
)
_SEARCH_PARAMETERS = {"s", "q", "query", "search", "keyword", "keywords", "search_query"}
_PREVIEW_PARAMETER = re.compile(r"preview|draft|token|nonce|secret|password", re.IGNORECASE)
_PREVIEW_PATH = re.compile(r"^/_?(preview|drafts?)/|/p/[\da-f]{8}-[\da-f-]{27}/?$", re.IGNORECASE)


def no_article(url: str) -> str:
    """Returns what a URL shows its page to be, or "" if it may be a public article."""
    if _PREVIEW_PATH.search(urlsplit(url).path) or any(map(_PREVIEW_PARAMETER.search, _names(url))):
        return PREVIEW
    return HOME if is_home(url) else SEARCH if is_search(url) else ""


def is_home(url: str) -> bool:
    parts = urlsplit(without_tracking(url))
    return bool(_HOME_PATH.fullmatch(parts.path)) and not parts.query


def is_search(url: str) -> bool:
    return bool(_SEARCH_PATH.match(urlsplit(url).path) or _names(url) & _SEARCH_PARAMETERS)


def _names(url: str) -> set[str]:
    return {name.lower() for name, _ in parse_qsl(urlsplit(url).query, keep_blank_values=True)}
