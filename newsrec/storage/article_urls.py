"""Finds articles by their URLs."""

from collections.abc import Sequence
from functools import cache

import pymongo

from newsrec.storage import articles

_PATIENCE_SECONDS = 0.25


def number_at(urls: Sequence[str]) -> int | None:
    """The article at the earliest of these URLs that has one; of several there, the newest."""
    with pymongo.timeout(_PATIENCE_SECONDS):
        _index()
        standing = {"url": {"$in": list(urls)}, "withdrawn_at": {"$exists": False}}
        found = list(articles.collection().find(standing, ["url", "number", "published_at"]))
    found.sort(key=lambda article: (urls.index(article["url"]), -article["published_at"]))
    return found[0]["number"] if found else None


@cache
def _index() -> None:
    """MongoDB goes on building it if this call runs out of patience."""
    articles.collection().create_index("url")
