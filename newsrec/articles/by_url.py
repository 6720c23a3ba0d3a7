"""Finds articles by their URLs."""

from collections.abc import Sequence

from newsrec.storage import articles, deadlines


def number_at(urls: Sequence[str]) -> int | None:
    """Returns the number of the newest article at the first of these URLs that has any."""
    standing = {"url": {"$in": list(urls)}, "withdrawn_at": {"$exists": False}}
    fields = ["url", "number", "published_at"]
    found = deadlines.mongodb(lambda: list(articles.collection().find(standing, fields)))
    found.sort(key=lambda article: (urls.index(article["url"]), -article["published_at"]))
    return found[0]["number"] if found else None
