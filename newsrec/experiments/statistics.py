"""Compares arms from their moments, with intervals that hold however often someone looks.

An arm's moments are the sum of x·xᵀ over its units, whose first column is 1. That is all that the
delta method and a regression need, so a report costs the same for any number of readers.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from newsrec.experiments.metrics import AT, EARLIER
from newsrec_core.arrays import Floats

ALPHA = 0.05
PLAUSIBLE_LIFT = 0.3  # the spread of the mixture; it sets where intervals are tightest
FEWEST_UNITS = 30  # in each arm, for an interval
FEWEST_TO_ADJUST = 300
UNSEEN_UNITS = 2  # of typical size, added to each variance, so that a rare event isn't certain
MISMATCH_ODDS = 1000

_EARLIER = [AT[name] for name in EARLIER]


class ArmComparison(NamedTuple):
    """An arm's value and lift. A field is None if unknown, as is a bound on a rise from near 0."""

    value: float | None
    lift: float | None = None
    low: float | None = None
    high: float | None = None
    adjusted_lift: float | None = None  # for what the arms' units did before the experiment


class MetricEstimate(NamedTuple):
    value: float
    variance: float


def value_of(moments: Floats, above: Floats, below: Floats) -> float | None:
    total = float(moments[0] @ below)
    return float(moments[0] @ above) / total if total else None


def compare(
    control: Floats, arm: Floats, above: Floats, below: Floats, alpha: float = ALPHA
) -> ArmComparison:
    base, value = (value_of(moments, above, below) for moments in (control, arm))
    if base is None or value is None:
        return ArmComparison(value)
    lift, both = value / base - 1 if base else None, control + arm
    if min(control[0, 0], arm[0, 0]) < FEWEST_UNITS or not base + value:
        return ArmComparison(value, lift)
    adjust = min(control[0, 0], arm[0, 0]) >= FEWEST_TO_ADJUST
    theirs, ours = (estimate(each, both, above, below, adjust) for each in (control, arm))
    pooled = float(both[0] @ above / (both[0] @ below))
    z = critical_value((theirs.variance + ours.variance) / pooled**2, alpha)
    low, high = _fieller(theirs, ours, z)
    # Widened, if need be, to take in the lift as it was observed.
    if lift is not None:
        low, high = min(low, lift), high and max(high, lift)
    return ArmComparison(
        value, lift, low, high, ours.value / theirs.value - 1 if theirs.value else None
    )


def estimate(
    arm: Floats, both: Floats, above: Floats, below: Floats, adjust: bool
) -> MetricEstimate:
    """Estimates a ratio by the delta method. `adjust` gives the arm's units the past of `both`."""
    units, total = arm[0, 0], arm[0] @ below
    means = arm[0] / units
    scatter = arm - units * np.outer(means, means)
    value = arm[0] @ above / total
    residual = (above - value * below) * units / total
    unexplained, used = residual @ scatter @ residual, 0
    if adjust:
        past, with_past = scatter[np.ix_(_EARLIER, _EARLIER)], scatter[_EARLIER] @ residual
        slopes, _, used, _ = np.linalg.lstsq(past, with_past, rcond=1e-10)
        value -= slopes @ (means - both[0] / both[0, 0])[_EARLIER]
        unexplained -= slopes @ with_past
    typical = above @ both @ above / (both[0] @ above)
    variance = max(unexplained, 0) / (units - 1 - used) / units
    return MetricEstimate(
        max(float(value), 0), float(variance + UNSEEN_UNITS * (typical / total) ** 2)
    )


def critical_value(variance: float, alpha: float = ALPHA) -> float:
    """Returns the boundary of a normal-mixture sequential test, which takes the place of 1.96."""
    information = PLAUSIBLE_LIFT**2 / variance
    return math.sqrt((1 + 1 / information) * math.log((1 + information) / alpha**2))


def is_mismatched(counts: Sequence[float], shares: Sequence[float]) -> bool:
    """Tests for a sample-ratio mismatch by a Bayes factor, which holds however often it is run."""
    prior = [20 * share / sum(shares) for share in shares]
    odds = math.lgamma(sum(prior)) - math.lgamma(sum(prior) + sum(counts))
    for count, weight in zip(counts, prior, strict=True):
        odds += math.lgamma(weight + count) - math.lgamma(weight)
        odds -= count * math.log(weight / sum(prior))
    return odds > math.log(MISMATCH_ODDS)


def _fieller(control: MetricEstimate, arm: MetricEstimate, z: float) -> tuple[float, float | None]:
    """Returns Fieller's interval for the lift. Unlike a logarithm, it copes with an arm at zero."""
    ours, theirs = (each.value**2 - z**2 * each.variance for each in (arm, control))
    product = arm.value * control.value
    outer = product + math.sqrt(max(product**2 - ours * theirs, 0))
    return ours / outer - 1 if ours > 0 else -1.0, outer / theirs - 1 if theirs > 0 else None
