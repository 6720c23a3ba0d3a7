"""Decides a test's shares, its leader and its end. The site and the benchmark both call this."""

from typing import NamedTuple

import numpy as np

from newsrec.headlines.estimates import DRAWS, Evidence, appeal
from newsrec_core.arrays import Floats

# A variant is ranked by its estimate plus this many standard deviations, so that one that has been
# shown little gets another chance. That needs no forecast of how long the article will run.
OPTIMISM = 1.0
SOFTNESS = 0.25  # standard deviations of noise, so that close rivals share the showings
# A test is settled once keeping to its leader is expected to lose less than this part of the reads.
TOLERATED_LOSS = 0.003
FEWEST_READS = 100


class Decision(NamedTuple):
    shares: Floats  # of the readers to come, by variant
    leader: int
    is_settled: bool
    draws: Floats  # as `appeal` gives them


def decide(evidence: Evidence, variants: int) -> Decision:
    draws = appeal(evidence, variants)
    means, deviations = draws.mean(axis=1, keepdims=True), draws.std(axis=1, keepdims=True)
    shares = chances_of_leading(means + OPTIMISM * deviations + SOFTNESS * (draws - means))
    leader, reads = int(means.argmax()), evidence.reads.sum()
    loss = np.expm1(draws.max(axis=0) - draws[leader]).mean()
    is_settled = bool(reads >= FEWEST_READS and loss < TOLERATED_LOSS)
    return Decision(shares if reads else even(variants), leader, is_settled, draws)


def even(variants: int) -> Floats:
    return np.full(variants, 1 / variants)


def chances_of_leading(draws: Floats) -> Floats:
    """Returns the share of the draws in which each variant is highest."""
    return np.asarray((draws == draws.max(axis=0)).sum(axis=1) / DRAWS)
