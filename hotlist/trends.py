"""Measures how unusual a subject's number of readers is, against its own baseline."""

import numpy as np

from newsrec_core.arrays import Floats

LIFT = 2.0  # times the readers expected
SURPRISE = 4.5  # about three standard deviations


def expected_readers(before: Floats, all_before: Floats, all_now: Floats) -> Floats:
    """Returns a subject's earlier share of readers times today's, so a busy hour is no trend."""
    return np.asarray(all_now * (before + 0.5) / (all_before + 1))


def surprise(readers: Floats, expected: Floats, fewest: int) -> Floats:
    """Returns the log of the Poisson likelihood ratio, or 0 for a subject that isn't trending."""
    ratio = readers * np.log(readers / expected) - (readers - expected)
    trending = (readers >= fewest) & (readers >= LIFT * expected) & (ratio >= SURPRISE)
    return np.where(trending, ratio, 0)
