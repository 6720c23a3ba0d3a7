"""What the engine answers: the articles for a page, and how it came to them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Integers, Mask, Numbers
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

    def best_source(self) -> Integers:
        """For each candidate, the source that ranked it highest."""
        return np.asarray(np.where(self.ranks, self.ranks, 2**30).argmin(axis=0))

    def only(self, articles: Numbers) -> "Candidates":
        """Exactly these articles, whether or not a source recalled them."""
        column_of = {article: column for column, article in enumerate(self.articles.tolist())}
        columns = [column_of.get(article, -1) for article in articles.tolist()]
        return Candidates(articles, np.pad(self.ranks, ((0, 0), (0, 1)))[:, columns])


@dataclass(slots=True)
class Trace:
    """Each stage's result. Explanations and training rows both come from here."""

    recalled: Numbers  # every source's list, end to end
    removals: list[Removal]
    candidates: Candidates
    features: Floats | None = None  # [feature, candidate]
    scores: Floats | None = None
