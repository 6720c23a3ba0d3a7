"""The figures of a test that people are shown, for each of its variants."""

from typing import TypedDict

import numpy as np

from newsrec.headlines.decisions import Decision, chances_of_leading
from newsrec.headlines.estimates import Evidence
from newsrec_core.arrays import Floats

INTERVAL = 0.9
SURE = 0.95  # the chance from which a headline is said to have won


class Gain(TypedDict):
    """How many more lasting reads a variant gets than the baseline, as a fraction of those."""

    estimate: float
    low: float
    high: float
    chance: float  # that it gets more at all


class Figures(TypedDict):
    showings: int
    reads: int
    lasting_reads: int
    chance_best: float
    gain: Gain | None  # the baseline has none, and neither has any variant before the first read


def figures_of(
    evidence: Evidence, reads: Floats, decision: Decision, baseline: int
) -> list[Figures]:
    """Returns each variant's figures. `reads` has all the reads of each row of the evidence."""
    draws = decision.draws
    showings, opened, lasting = (
        np.bincount(evidence.variant, each, len(draws))
        for each in (evidence.showings, reads, evidence.reads)
    )
    chances = chances_of_leading(draws) if lasting.any() else decision.shares
    return [
        Figures(
            showings=round(showings[each]),
            reads=round(opened[each]),
            lasting_reads=round(lasting[each]),
            chance_best=round(float(chances[each]), 3),
            gain=gain_of(draws, each, baseline) if each != baseline and lasting.any() else None,
        )
        for each in range(len(draws))
    ]


def gain_of(draws: Floats, variant: int, baseline: int) -> Gain:
    gains = np.expm1(draws[variant] - draws[baseline])
    low, middle, high = np.quantile(gains, [0.5 - INTERVAL / 2, 0.5, 0.5 + INTERVAL / 2]).round(4)
    chance = round(float((gains > 0).mean()), 3)
    return Gain(estimate=float(middle), low=float(low), high=float(high), chance=chance)
