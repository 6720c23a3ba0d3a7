"""The categories and publishers that the site has."""

from collections.abc import Iterable
from heapq import nlargest
from typing import Literal, NamedTuple, TypeAlias

from newsrec_core.catalogue import Catalogue

Facet: TypeAlias = Literal["category", "publisher"]


class Label(NamedTuple):
    value: str  # casefolded
    name: str  # as its newest article spells it


def largest(catalogue: Catalogue, facet: Facet, now: int, most: int) -> list[Label]:
    """Returns the labels with the most articles, in order of name so that a menu stays stable."""
    values = getattr(catalogue, facet).values
    chosen = nlargest(
        most, values, key=lambda value: len(catalogue.by_label(facet, value).articles)
    )
    return named(catalogue, facet, now, sorted(chosen))


def named(catalogue: Catalogue, facet: Facet, now: int, values: Iterable[str]) -> list[Label]:
    """Returns a label for each of the values that a published article has."""
    lists = ((value, catalogue.by_label(facet, value).as_of(now)) for value in values)
    return [
        Label(value, getattr(catalogue.articles[latest[0]], facet))
        for value, latest in lists
        if len(latest)
    ]
