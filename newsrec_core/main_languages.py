"""Tells a site's main languages from those of its stray articles."""

NEWEST = 1000  # articles, among which a new title's language counts whatever the archive's size
ONE_IN = 100


def is_main(among_newest: int, among_all: int, total: int) -> bool:
    """Returns whether a language with so many of a site's `total` articles is a main one."""
    return among_newest * ONE_IN >= min(total, NEWEST) > 0 or among_all * ONE_IN >= total > 0
