"""Estimates each variant's appeal, apart from where and when it happened to be shown.

It is a Poisson regression: a showing's chance of a lasting read is the product of the variant's
appeal and of a factor each for the place, the position and the article's age. Variants share a
prior, so an early lead is shrunk toward the rest, and a winner's gain isn't overstated.
"""

from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Integers
from newsrec_core.article_counters import ASSUMED_CLICK_RATES

MOST_VARIANTS = 8

# Each prior is a standard deviation of the logarithm of a rate.
# One test's variants may be all but alike or far apart, and its counts decide which.
SPREADS = np.array([0.03, 0.15, 0.3, 0.6])
SPREAD_CHANCES = np.array([0.15, 0.2, 0.45, 0.2])
_FITTED_SPREAD = 0.5  # the fit uses this one, and is then reweighed for the others
_LEVEL, _PLACE, _POSITION, _AGEING = 3.0, 1.0, 0.4, 0.25

DRAWS = 2048
_MOST_STEPS = 50
_HALF = np.random.default_rng(0).standard_normal((MOST_VARIANTS, DRAWS // 2))
NOISE = np.stack((_HALF, -_HALF), axis=2).reshape(-1, DRAWS)  # fixed, so that a result repeats


class Evidence(NamedTuple):
    """A test's counts as columns, with a row for each variant in each setting that it was in."""

    variant: Integers
    place: Integers  # a number from 0 for each list, module and surface
    band: Integers  # of positions
    period: Integers  # of the test's life; each is like the one before, give or take
    showings: Floats
    reads: Floats  # that lasted


class Appeal(NamedTuple):
    """Plausible values of the logarithm of each variant's appeal. The average showing's is 0."""

    draws: Floats  # by variant and draw
    spreads: Floats  # by draw: the one of `SPREADS` that it assumes


def appeal_of(evidence: Evidence, variants: int) -> Appeal:
    precision, pull = _likelihood(evidence, variants)
    strengths, axes = np.linalg.eigh(precision)
    pull = axes.T @ pull
    variances = 1 / (strengths.clip(0) + SPREADS[:, None] ** -2.0)  # by spread and axis
    fits = (variances * pull**2 + np.log(variances / SPREADS[:, None] ** 2)).sum(axis=1) / 2
    chances = SPREAD_CHANCES * np.exp(fits - fits.max())
    spread = np.searchsorted(chances.cumsum() / chances.sum(), (np.arange(DRAWS) + 0.5) / DRAWS)
    means, deviations = (variances * pull).T, np.sqrt(variances).T
    draws = axes @ (means.take(spread, 1) + deviations.take(spread, 1) * NOISE[:variants])
    shown = np.bincount(evidence.variant, evidence.showings, variants) + 1
    return Appeal(draws - shown / shown.sum() @ draws, SPREADS[spread])


def _likelihood(evidence: Evidence, variants: int) -> tuple[Floats, Floats]:
    """Returns what the counts alone say of the appeals: a precision, and its product with the mean.

    This is Laplace's approximation, with the other factors integrated out.
    """
    if not evidence.showings.any():
        return np.zeros((variants, variants)), np.zeros(variants)
    design, prior = _design(evidence, variants)
    assumed = evidence.showings * ASSUMED_CLICK_RATES[evidence.band]
    effects = np.zeros(len(prior))
    effects[-1] = np.log((evidence.reads.sum() + 0.5) / (assumed.sum() + 0.5))
    for _ in range(_MOST_STEPS):  # of Newton's method
        expected = assumed * np.exp(design @ effects)
        covariance = np.linalg.inv(design.T * expected @ design + np.diag(prior))
        step = covariance @ (design.T @ (evidence.reads - expected) - prior * effects)
        effects += step / max(1, size := np.abs(step).max())
        if size < 0.01:
            break
    precision = np.linalg.inv(covariance[:variants, :variants])
    return precision - np.diag(prior[:variants]), precision @ effects[:variants]


def _design(evidence: Evidence, variants: int) -> tuple[Floats, Floats]:
    """Returns which effects apply to each row, and their priors' precisions.

    The variants' effects come first, and the article's own level is last.
    """
    periods = np.arange(evidence.period.min(), evidence.period.max())
    groups = (
        (evidence.variant[:, None] == np.arange(variants), _FITTED_SPREAD),
        (evidence.place[:, None] == np.unique(evidence.place), _PLACE),
        (evidence.band[:, None] == np.unique(evidence.band), _POSITION),
        (evidence.period[:, None] > periods, _AGEING),
        (np.ones((len(evidence.variant), 1)), _LEVEL),
    )
    prior = [deviation**-2 for columns, deviation in groups for _ in range(columns.shape[1])]
    return np.hstack([columns for columns, _ in groups]), np.array(prior)
