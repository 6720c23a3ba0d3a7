"""Measures how well each method predicted the clicks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsrec.evaluation import baselines
from newsrec.evaluation.estimates import RatioEstimate, ratio
from newsrec.evaluation.predictions import OURS, ROWS, UNTRAINED, Prediction
from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.reader import Stage


@dataclass(frozen=True)
class RankingMetrics:
    mrr: RatioEstimate
    hit_rate: RatioEstimate
    ndcg: RatioEstimate


@dataclass(frozen=True)
class MethodComparison:
    """Every method's metrics on one set of clicks."""

    clicks: int
    metrics: dict[str, RankingMetrics]  # by method
    best_baseline: str
    lift: RatioEstimate  # our MRR over the best baseline's


@dataclass(frozen=True)
class Accuracy:
    overall: MethodComparison
    by_stage: dict[Stage, MethodComparison]
    rows: dict[str, int]  # each method's best row of `Prediction.pages`


def of_next_clicks(predictions: Sequence[Prediction]) -> Accuracy:
    """Returns each method's accuracy when it chose its page from all articles."""
    pages = np.array([p.pages for p in predictions])
    return _accuracy(predictions, pages, np.ones(len(predictions)), ROWS)


def of_shown_pages(predictions: Sequence[Prediction]) -> Accuracy:
    """Returns each method's accuracy in ordering the page seen. A click far down counts more."""
    pages, weights = [p.reordered for p in predictions], [p.weight for p in predictions]
    return _accuracy(
        predictions, np.array(pages), np.array(weights), (OURS, UNTRAINED, *baselines.ROWS)
    )


def _accuracy(
    predictions: Sequence[Prediction], pages: Numbers, weights: Floats, methods: Sequence[str]
) -> Accuracy:
    found = pages == np.array([p.clicked for p in predictions])[:, None, None]
    ranks = np.where(found.any(axis=2), found.argmax(axis=2) + 1, np.inf).T
    totals = (weights / ranks).sum(axis=1)
    rows = {
        method: max((row for row, name in enumerate(ROWS) if name == method), key=totals.item)
        for method in methods
    }
    readers, stages = np.array([(p.reader, p.stage) for p in predictions]).T

    def comparison(clicks: Integers) -> MethodComparison:
        theirs = {method: ranks[row, clicks] for method, row in rows.items()}
        return _comparison(theirs, weights[clicks], readers[clicks])

    by_stage = {s: comparison(np.flatnonzero(stages == s)) for s in Stage if s in stages}
    return Accuracy(comparison(np.arange(len(predictions))), by_stage, rows)


def _comparison(ranks: dict[str, Floats], weights: Floats, readers: Integers) -> MethodComparison:
    def mean(values: Floats) -> RatioEstimate:
        return ratio(values * weights, weights, readers)

    metrics = {
        method: RankingMetrics(
            mean(1 / rank), mean(np.isfinite(rank) * 1.0), mean(1 / np.log2(1 + rank))
        )
        for method, rank in ranks.items()
    }
    best_baseline = max(baselines.ROWS, key=lambda method: metrics[method].mrr.value)
    lift = ratio(weights / ranks[OURS], weights / ranks[best_baseline], readers)
    return MethodComparison(len(weights), metrics, best_baseline, lift)
