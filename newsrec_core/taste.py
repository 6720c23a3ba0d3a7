"""A reader's interest in each category and publisher, in the form that ranking needs."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.catalogue import Coding
from newsrec_core.event import EventType
from newsrec_core.interest import LONG_TERM, RECENT, WORTH


@dataclass(frozen=True, slots=True)
class Taste:
    """Interest in one facet's values, as [RECENT or LONG_TERM, code], from -1 to 1."""

    shares: Floats
    favourites: Integers  # the codes of interest to the reader, strongest first

    @classmethod
    def of(cls, coding: Coding, articles: Numbers, weights: Floats) -> "Taste":
        shares = _shares(coding.of[articles], weights, len(coding.values))
        return cls(shares, _favourites(shares))


def endorsements(
    coding: Coding, articles: Numbers, types: Integers, weights: Floats
) -> dict[int, float]:
    """How many recent likes and the like each value has, less dislikes. Most endorsed first."""
    explicit = types > EventType.READ.value
    if not explicit.any():
        return {}
    likes = weights[RECENT, explicit] / WORTH[EventType.LIKE]
    net = np.bincount(coding.of[articles[explicit]], likes)
    return {
        int(code): net[code] for code in np.argsort(-net, kind="stable") if code and net[code] > 0.5
    }


@njit(cache=True)
def _shares(codes: Numbers, weights: Floats, size: int) -> Floats:
    shares = np.zeros((len(weights), size))
    for row in range(len(weights)):
        total = 1 + np.abs(weights[row]).sum()  # the 1 keeps a single read from meaning all
        for index, code in enumerate(codes):
            if code:
                shares[row, code] += weights[row, index] / total
    return shares


@njit(cache=True)
def _favourites(shares: Floats) -> Integers:
    """By insertion, since a reader has few."""
    order, count = np.empty(shares.shape[1], np.int64), 0
    strength = shares[RECENT] + shares[LONG_TERM]
    for code in range(len(order)):
        if strength[code] > 0:
            place, count = count, count + 1
            while place and strength[order[place - 1]] < strength[code]:
                order[place], place = order[place - 1], place - 1
            order[place] = code
    return order[:count]
