"""Means and lifts with 95% intervals. A reader's clicks are alike, so the reader is the unit."""

from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Integers

Z = 1.96


class RatioEstimate(NamedTuple):
    value: float
    low: float
    high: float


def ratio(above: Floats, below: Floats, readers: Integers) -> RatioEstimate:
    """Estimates a ratio of sums over clicks by the delta method: a mean if `below` is weights."""
    if not below.sum():
        return RatioEstimate(0.0, 0.0, 0.0)
    value = float(above.sum() / below.sum())
    residuals = np.bincount(np.unique(readers, return_inverse=True)[1], above - value * below)
    variance = np.square(residuals).sum() * len(residuals) / max(1, len(residuals) - 1)
    margin = float(Z * np.sqrt(variance) / below.sum())
    return RatioEstimate(value, max(0.0, value - margin), value + margin)
