"""What the engine answers: the articles for a page, and how it came to them."""

from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Mask, Numbers
from newsrec_core.article import Article


class Reason(NamedTuple):
    """Why an article is on a page."""

    source: str  # recorded with the exposure
    wording: str  # for the reader; may name the article's {category} or {publisher}

    def about(self, article: Article) -> str:
        return self.wording.format(category=article.category, publisher=article.publisher)


class Pick(NamedTuple):
    article: int
    reason: Reason
    score: float = 0.0
    chance: float = 1.0  # of being on this page, given the same reader and the same site


@dataclass(frozen=True, slots=True)
class Slate:
    picks: tuple[Pick, ...]
    restarted: bool = False

    @property
    def articles(self) -> list[int]:
        return [pick.article for pick in self.picks]


class Removal(NamedTuple):
    """What one filter took out of the recalled articles."""

    reason: str
    removed: Mask


@dataclass(frozen=True, slots=True)
class Candidates:
    articles: Numbers
    ranks: Numbers  # [source, candidate]: its place in that source's list from 1, or 0

    def columns_of(self, articles: Numbers) -> list[int]:
        """-1 for an article that isn't a candidate."""
        column_of = dict(zip(self.articles.tolist(), count(), strict=False))
        return [column_of.get(article, -1) for article in articles.tolist()]

    def best_sources(self, columns: list[int]) -> list[int | None]:
        """The source that ranked each of these highest, if any recalled it."""
        ranks = self._ranks_at(columns)
        best = np.where(ranks, ranks, 2**30).argmin(axis=0).tolist()
        return [
            source if column >= 0 else None for source, column in zip(best, columns, strict=True)
        ]

    def only(self, articles: Numbers) -> "Candidates":
        """Exactly these articles, whether or not a source recalled them."""
        return Candidates(articles, self._ranks_at(self.columns_of(articles)))

    def _ranks_at(self, columns: list[int]) -> Numbers:
        unranked = np.zeros((len(self.ranks), 1), np.int32)
        return np.concatenate((self.ranks, unranked), axis=1).take(columns, axis=1)


@dataclass(frozen=True, slots=True)
class Trace:
    """Each stage's result. Explanations and training rows both come from here."""

    lists: list[Numbers]  # what each source recalled
    removals: list[Removal]  # from those lists, end to end
    candidates: Candidates
    features: Floats  # [feature, candidate]
    scores: Floats  # with editors' boosts and burials
    seated: set[int] = field(default_factory=set)  # by reranking, whatever they scored
