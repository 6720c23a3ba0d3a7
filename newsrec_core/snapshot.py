"""Everything about the site that a page is made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from newsrec_core.arrays import Floats, Mask, Numbers, numbers
from newsrec_core.article_counters import ASSUMED_CLICK_RATES
from newsrec_core.catalogue import Catalogue
from newsrec_core.counters import Counters
from newsrec_core.ranker import Ranker


@dataclass(frozen=True)
class RankedList:
    """Articles with a value each, highest first."""

    articles: Numbers = field(default_factory=numbers)
    values: Floats = field(default_factory=lambda: np.zeros(0))

    @classmethod
    def of(cls, articles: Numbers, values: Floats) -> "RankedList":
        """Returns the articles whose value is above zero, with ties in order of number."""
        articles, values = articles[values > 0], values[values > 0]
        order = np.lexsort((articles, -values))
        return cls(articles[order], values[order])

    def values_of(self, articles: Numbers) -> Floats:
        """Returns each article's value, or 0 for one that isn't on the list."""
        return self._by_number.take(articles, mode="clip")

    @cached_property
    def shares(self) -> Floats:
        """By number, each article's share of all the values. The last stands for all beyond."""
        return self._by_number / (self.values.sum() or 1)

    @cached_property
    def _by_number(self) -> Floats:
        values = np.zeros(self.articles.max(initial=0) + 2)  # the last stands for all beyond
        values[self.articles] = self.values
        return values


@dataclass(frozen=True)
class Snapshot:
    catalogue: Catalogue = field(default_factory=Catalogue)
    counters: Counters = field(default_factory=Counters)
    hot: RankedList = field(default_factory=RankedList)
    groups: Mapping[str, Numbers] = field(default_factory=dict)  # each one's favourites
    click_rates: Floats = field(default_factory=ASSUMED_CLICK_RATES.copy)  # by position band
    model: Ranker | None = None  # without one, the weighted score ranks
    held_back: Mask | None = None  # by article number, if an experiment keeps some from everyone

    def __post_init__(self) -> None:
        self.counters.cover(len(self.catalogue.published))
