"""Decides a test's shares, its leader and its end. The site and the benchmark both call this.

Nothing here needs to know how many readers are still to come.
"""

from typing import NamedTuple

import numpy as np

from newsrec.headlines.estimates import DRAWS, NOISE, Appeal, Evidence, appeal_of
from newsrec_core.arrays import Floats, Mask

# A variant is ranked by its estimate plus some standard deviations, so that one that has been shown
# little gets another chance. They are fewer as reads add up, since an article's audience runs out.
OPTIMISM = {200: 1.05, 1000: 0.7}  # by the test's lasting reads
SOFTNESS = 0.25  # standard deviations of noise, so that close rivals share the readers
# A test is settled once keeping to its leader is expected to lose less than this part of the reads.
TOLERATED_LOSS = 0.0075
FEWEST_READS = 100
# A rival that is still in doubt gets `LEAST_SHARE` until it has had this many showings, and this
# part of all. Without that, one that is plainly worse would be shown too little to be ruled out.
FAIR_SHOWINGS, FAIR_PART, LEAST_SHARE = 200, 0.005, 0.06


class Decision(NamedTuple):
    shares: Floats  # of the readers to come, by variant
    leader: int
    is_settled: bool
    draws: Floats  # see `Appeal`


def decide(evidence: Evidence, variants: int) -> Decision:
    appeal, reads = appeal_of(evidence, variants), evidence.reads.sum()
    leader = int(appeal.draws.mean(axis=1).argmax())
    if not reads:
        return Decision(even(variants), leader, False, appeal.draws)
    losses = np.expm1(appeal.draws - appeal.draws[leader]).clip(0)  # to each rival, by draw
    is_settled = bool(reads >= FEWEST_READS and losses.max(axis=0).mean() < TOLERATED_LOSS)
    in_doubt = losses.mean(axis=1) > TOLERATED_LOSS / variants
    least = LEAST_SHARE * (in_doubt & _is_little_shown(evidence, variants))
    shares = np.maximum(_optimistic_shares(appeal, reads), least)
    return Decision(shares / shares.sum(), leader, is_settled, appeal.draws)


def even(variants: int) -> Floats:
    return np.full(variants, 1 / variants)


def chances_of_leading(draws: Floats) -> Floats:
    """Returns the share of the draws in which each variant is highest."""
    return np.asarray((draws == draws.max(axis=0)).sum(axis=1) / DRAWS)


def _optimistic_shares(appeal: Appeal, reads: float) -> Floats:
    stakes = appeal.spreads / appeal.spreads.sum()  # if variants are alike, no choice loses much
    means = appeal.draws @ stakes
    deviations = np.sqrt((appeal.draws - means[:, None]) ** 2 @ stakes)
    optimism = np.interp(np.log(reads), np.log(list(OPTIMISM)), list(OPTIMISM.values()))
    margins = optimism + SOFTNESS * NOISE[: len(means)]
    return chances_of_leading(means[:, None] + deviations[:, None] * margins)


def _is_little_shown(evidence: Evidence, variants: int) -> Mask:
    shown = np.bincount(evidence.variant, evidence.showings, variants)
    return np.asarray(shown < max(FAIR_SHOWINGS, FAIR_PART * shown.sum()))
