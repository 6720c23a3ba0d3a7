"""Decides which URLs are a site's own."""

from newsrec.articles.links import site_of


def is_under(url: str, other: str) -> bool:
    """Says whether a URL is on the other's host, or on a subdomain of it."""
    return f".{site_of(url)}".endswith(f".{site_of(other)}")
