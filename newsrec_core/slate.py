"""The engine's answer: the articles for a page, and how it came to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count, pairwise
from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Integers, Mask, Numbers, numbers
from newsrec_core.article import Article
from newsrec_core.int_set import cell_of, int_set_for
from newsrec_core.kernel import kernel


class Reason(NamedTuple):
    source: str  # recorded with the exposure
    wording: str  # for the reader; may name the article's {category} or {publisher}

    def about(self, article: Article) -> str:
        if "{" not in self.wording:
            return self.wording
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
    """The articles that one filter removed, as a mask, and its reason."""

    reason: str
    removed: Mask


@dataclass(frozen=True, slots=True)
class Candidates:
    articles: Numbers
    ranks: Numbers  # [source, candidate]: its place in that source's list from 1, or 0

    def columns_of(self, articles: Numbers) -> list[int]:
        """Returns each article's column, or -1 for one that isn't a candidate."""
        column_of = dict(zip(self.articles.tolist(), count(), strict=False))
        return [column_of.get(article, -1) for article in articles.tolist()]

    def origins(self, articles: Numbers, scores: Floats) -> list[tuple[int, int, float]]:
        """Returns each article's column, the source that ranked it highest, and its score.

        One that no source recalled has -1 for that. One that isn't a candidate has -1 for both,
        and the lowest score.
        """
        columns, sources, scored = _origins(self.articles, self.ranks, scores, articles)
        return list(zip(columns.tolist(), sources.tolist(), scored.tolist(), strict=True))

    def only(self, articles: Numbers) -> "Candidates":
        """Returns exactly these articles as candidates, whether or not a source recalled them."""
        ranks = np.concatenate((self.ranks, np.zeros((len(self.ranks), 1), np.int32)), axis=1)
        return Candidates(articles, ranks.take(self.columns_of(articles), axis=1))

    def with_more(self, articles: Iterable[int]) -> "Candidates":
        """Returns these candidates and those articles, whether or not a source recalled them."""
        if not (more := list(articles)):
            return self
        return self.only(numbers(dict.fromkeys(self.articles.tolist() + more)))

    @classmethod
    def joined(cls, parts: Sequence["Candidates"]) -> tuple["Candidates", list[Integers]]:
        """Returns all the parts' candidates, and each part's columns if there are several.

        A candidate has its ranks in the first part that has it.
        """
        if len(parts) == 1:
            return parts[0], []
        together = np.concatenate([part.articles for part in parts])
        articles, first, columns = np.unique(together, return_index=True, return_inverse=True)
        ranks = np.concatenate([part.ranks for part in parts], axis=1).take(first, axis=1)
        ends = list(accumulate(len(part.articles) for part in parts))
        return cls(articles, ranks), [columns[start:end] for start, end in pairwise([0, *ends])]


@kernel()
def _origins(
    candidates: Numbers, ranks: Numbers, scores: Floats, articles: Numbers
) -> tuple[Integers, Integers, Floats]:
    cells = int_set_for(len(candidates))
    column_at, lowest = np.full(len(cells), -1), 0.0
    for column, candidate in enumerate(candidates):
        cell = cell_of(cells, candidate)
        cells[cell], column_at[cell], lowest = candidate, column, min(lowest, scores[column])
    columns, sources = np.empty(len(articles), np.int64), np.full(len(articles), -1)
    scored = np.full(len(articles), lowest)
    for index, article in enumerate(articles):
        columns[index] = column = column_at[cell_of(cells, article)]
        if column >= 0:
            scored[index], best = scores[column], 2**30
            for source in range(len(ranks)):
                if 0 < ranks[source, column] < best:
                    sources[index], best = source, ranks[source, column]
    return columns, sources, scored


@dataclass(frozen=True, slots=True)
class Trace:
    """The result of each stage. Explanations and training rows both come from here."""

    lists: list[Numbers]  # what each source recalled
    removals: list[Removal]  # from those lists, end to end
    candidates: Candidates
    features: Floats  # [feature, candidate]
    scores: Floats  # with editors' boosts and burials
    reserved: set[int] = field(default_factory=set)  # given a slot, whatever they scored

    def part(self, columns: Integers) -> "Trace":
        """Returns the trace of only these candidates."""
        whole = self.candidates
        candidates = Candidates(whole.articles.take(columns), whole.ranks.take(columns, axis=1))
        features = self.features.take(columns, axis=1)
        return Trace(self.lists, self.removals, candidates, features, self.scores.take(columns))
