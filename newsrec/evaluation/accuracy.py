"""How well each method foresaw the clicks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsrec.evaluation import baselines
from newsrec.evaluation.estimates import Estimate, ratio
from newsrec.evaluation.guesses import OURS, ROWS, UNTRAINED, Guess
from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.reader import Stage


@dataclass(frozen=True)
class Marks:
    mrr: Estimate
    hit_rate: Estimate
    ndcg: Estimate


@dataclass(frozen=True)
class Contest:
    """All the methods on one set of clicks."""

    clicks: int
    marks: dict[str, Marks]  # by method
    rival: str  # the best baseline
    lift: Estimate  # our MRR over the rival's


@dataclass(frozen=True)
class Accuracy:
    overall: Contest
    by_stage: dict[Stage, Contest]
    rows: dict[str, int]  # each method's best row of `Guess.pages`


def of_next_clicks(guesses: Sequence[Guess]) -> Accuracy:
    """Where the method chose its page from all articles."""
    return _accuracy(guesses, np.array([g.pages for g in guesses]), np.ones(len(guesses)), ROWS)


def of_shown_pages(guesses: Sequence[Guess]) -> Accuracy:
    """Where it ordered the page that the reader saw. A click far down counts for more."""
    pages, weights = [g.reordered for g in guesses], [g.weight for g in guesses]
    return _accuracy(
        guesses, np.array(pages), np.array(weights), (OURS, UNTRAINED, *baselines.ROWS)
    )


def _accuracy(
    guesses: Sequence[Guess], pages: Numbers, weights: Floats, methods: Sequence[str]
) -> Accuracy:
    found = pages == np.array([g.clicked for g in guesses])[:, None, None]
    ranks = np.where(found.any(axis=2), found.argmax(axis=2) + 1, np.inf).T
    totals = (weights / ranks).sum(axis=1)
    rows = {
        method: max((row for row, name in enumerate(ROWS) if name == method), key=totals.item)
        for method in methods
    }
    readers, stages = np.array([(g.reader, g.stage) for g in guesses]).T

    def contest(clicks: Integers) -> Contest:
        theirs = {method: ranks[row, clicks] for method, row in rows.items()}
        return _contest(theirs, weights[clicks], readers[clicks])

    by_stage = {s: contest(np.flatnonzero(stages == s)) for s in Stage if s in stages}
    return Accuracy(contest(np.arange(len(guesses))), by_stage, rows)


def _contest(ranks: dict[str, Floats], weights: Floats, readers: Integers) -> Contest:
    def mean(values: Floats) -> Estimate:
        return ratio(values * weights, weights, readers)

    marks = {
        method: Marks(mean(1 / rank), mean(np.isfinite(rank) * 1.0), mean(1 / np.log2(1 + rank)))
        for method, rank in ranks.items()
    }
    rival = max(baselines.ROWS, key=lambda method: marks[method].mrr.value)
    lift = ratio(weights / ranks[OURS], weights / ranks[rival], readers)
    return Contest(len(weights), marks, rival, lift)
