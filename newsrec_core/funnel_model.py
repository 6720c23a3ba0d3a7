"""Estimates, from the funnel's counts, what opening a free or a locked article leads to.

After an opening, a reader subscribes, leaves for good, or opens another article at some level of
engagement. Those chances make a Markov chain, whose solution is each level's chance of ending in a
subscription. So a wall is charged for the readers that it drives away, who might have paid later.
"""

from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Mask
from newsrec_core.engagement import IS_REGISTERED, LEVELS, READING_BAND, WALL_BAND
from newsrec_core.funnel import SOLD, SUBSCRIBED, Funnel

PRIOR_SUBSCRIPTIONS = 3  # an article sells like any other, on the evidence of so many

# What is assumed until a site's own readers say otherwise. The first two are [level, locked].
_ASSUMED_SUBSCRIBING = np.outer(0.002 * 1.7**READING_BAND, (0.1, 1))
_ASSUMED_LEAVING = np.outer(0.3 * 0.5**READING_BAND, (1, 1.3))
_ASSUMED_MOVES = (2 * np.eye(LEVELS) + np.eye(LEVELS, k=LEVELS // (READING_BAND[-1] + 1)) / 2)[
    :, None
]
# [from a level, to a level]: the second, but with no more walls than the first.
_WITH_NO_MORE_WALLS = np.arange(LEVELS) - 2 * np.maximum(WALL_BAND - WALL_BAND[:, None], 0)

# Subscriptions are too rare to be counted level by level, so a regression corrects what is assumed.
# These are its terms, each with how far its logarithm may be expected to stand from zero.
_LOCKED = np.tile((-0.5, 0.5), LEVELS)
_READING, _WALLS, _REGISTERED = (
    np.repeat(band - band.mean(), 2) for band in (READING_BAND, WALL_BAND, IS_REGISTERED)
)
_TERMS = [
    (np.ones(2 * LEVELS), 3),
    *((term, 1) for term in (_LOCKED, _REGISTERED)),
    *((term, 0.5) for term in (_READING, _WALLS)),
    *((_LOCKED * term, 0.25) for term in (_READING, _WALLS, _REGISTERED)),
    *((band == value, 0.25) for band in (_READING, _WALLS) for value in np.unique(band)),
]
_DESIGN = np.array([term * spread for term, spread in _TERMS]).T
_STEPS = 12


class FunnelModel(NamedTuple):
    """The chances that a reader subscribes after an opening, as [level, locked]."""

    at_once: Floats
    later: Floats
    usual: Floats  # by locked: `at_once`, over all the site's openings

    @classmethod
    def of(cls, funnel: Funnel) -> "FunnelModel":
        openings, moves = funnel.openings, funnel.moves
        # An opening that nothing has followed counts as a leaving, as hope of a return fades.
        gone = np.maximum(openings - np.maximum(funnel.unfollowed, 0) - moves.sum(axis=2), 0)
        at_once = _fitted(moves[..., SUBSCRIBED], openings, _ASSUMED_SUBSCRIBING)
        staying = np.maximum(1 - at_once - _fitted(gone, openings, _ASSUMED_LEAVING), 0)
        onward = moves[..., :SUBSCRIBED] + _ASSUMED_MOVES
        onward *= (staying / onward.sum(axis=2))[..., None]
        shares = (openings + 1) / (openings + 1).sum(axis=1, keepdims=True)
        chain = (shares[..., None] * onward).sum(axis=1)
        values = np.linalg.solve(np.eye(LEVELS) - chain, (shares * at_once).sum(axis=1))
        # Those who have met more walls are keener, but it wasn't the walls that made them so.
        worth = np.minimum(values, values[_WITH_NO_MORE_WALLS])
        later = (onward * worth[:, None]).sum(axis=2)
        return cls(at_once, later, np.average(at_once, axis=0, weights=openings + 1))

    def chances(self, level: int, sales: Floats, locked: Mask) -> Floats:
        """Returns a reader's chance to ever subscribe, if they open an article with these sales."""
        at_once, later = self.at_once[level, locked * 1], self.later[level, locked * 1]
        expected = sales[:, :SOLD] @ self.usual
        sells = (sales[:, SOLD] + PRIOR_SUBSCRIPTIONS) / (expected + PRIOR_SUBSCRIPTIONS)
        return np.asarray(later + at_once * (1 + (sells - 1) * (1 - later)))

    def ordinary_chance(self, level: int) -> float:
        """Returns that chance for an ordinary free article."""
        return float(self.at_once[level, 0] + self.later[level, 0])


def _fitted(cases: Floats, openings: Floats, assumed: Floats) -> Floats:
    """Returns each cell's chance, by a Poisson ridge regression and Newton's method."""
    cases, expected = cases.ravel(), (openings * assumed).ravel()
    weights, ridge = np.zeros(len(_TERMS)), np.eye(len(_TERMS))
    for _ in range(_STEPS):
        fitted = expected * np.exp(_DESIGN @ weights)
        slope = _DESIGN.T @ (cases - fitted) - weights
        step = np.linalg.solve(_DESIGN.T * fitted @ _DESIGN + ridge, slope)
        longest = np.abs(_DESIGN @ step).max()
        weights += step / max(longest, 1)  # a longer step may overshoot
        if longest < 1e-3:
            break
    return np.asarray(np.minimum(assumed * np.exp(_DESIGN @ weights).reshape(assumed.shape), 1))
