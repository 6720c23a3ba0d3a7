"""The categories and publishers that the site has."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from newsrec_core.catalogue import Catalogue

Facet: TypeAlias = Literal["category", "publisher"]

_LOOKED_AT = 200  # of a category's newest articles


class Label(NamedTuple):
    value: str  # casefolded
    name: str  # as its newest article spells it


def largest(catalogue: Catalogue, facet: Facet, now: int, most: int) -> list[Label]:
    """Returns the labels with the most articles, in order of name so that a menu stays stable."""
    return named(catalogue, facet, now, sorted(_by_size(catalogue, facet)[:most]))


def sections(
    catalogue: Catalogue, now: int, most: int, languages: frozenset[str] = frozenset()
) -> tuple[Label, ...]:
    """Returns the largest categories that have more than adverts, in any of the languages given."""
    key = "sections", len(catalogue.everything.as_of(now)), most, languages
    return catalogue.remembered(key, partial(_sections, catalogue, now, most, languages))


def _sections(
    catalogue: Catalogue, now: int, most: int, languages: frozenset[str]
) -> tuple[Label, ...]:
    def has_news(value: str) -> bool:
        newest = catalogue.by_label("category", value).as_of(now)[:_LOOKED_AT]
        if languages:
            newest = newest[catalogue.readable_in(languages)[newest]]
        return not catalogue.sponsored[newest].all()

    chosen = islice(filter(has_news, _by_size(catalogue, "category")), most)
    return tuple(named(catalogue, "category", now, sorted(chosen)))


def named(catalogue: Catalogue, facet: Facet, now: int, values: Iterable[str]) -> list[Label]:
    """Returns a label for each of the values that a published article has."""
    lists = ((value, catalogue.by_label(facet, value).as_of(now)) for value in values)
    return [
        Label(value, getattr(catalogue.articles[latest[0]], facet))
        for value, latest in lists
        if len(latest)
    ]


def _by_size(catalogue: Catalogue, facet: Facet) -> list[str]:
    values = getattr(catalogue, facet).values
    return sorted(values, key=lambda value: -len(catalogue.by_label(facet, value).articles))
