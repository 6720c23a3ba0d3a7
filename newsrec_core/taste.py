"""A reader's interest in each category and publisher, in the form that ranking needs."""

from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.catalogue import Coding
from newsrec_core.event import EventType
from newsrec_core.interest import ACT_WEIGHTS, LONG_TERM, RECENT
from newsrec_core.kernel import kernel
from newsrec_core.ordering import highest_first


class Taste(NamedTuple):
    """Interest in one facet's values, as [RECENT or LONG_TERM, code], from -1 to 1."""

    shares: Floats
    favourites: Numbers  # the codes of interest to the reader, strongest first

    @classmethod
    def of(cls, coding: Coding, articles: Numbers, weights: Floats) -> "Taste":
        return cls(*_taste(coding.of, len(coding.values), articles, weights))


def endorsements(
    coding: Coding, articles: Numbers, types: Integers, weights: Floats
) -> dict[int, float]:
    """Returns each code's recent likes, collections and shares, less dislikes; the most first."""
    explicit = types > EventType.READ.value
    likes = weights[RECENT, explicit] / ACT_WEIGHTS[EventType.LIKE]
    net = np.bincount(coding.of[articles[explicit]], likes)
    return {
        int(code): net[code] for code in np.argsort(-net, kind="stable") if code and net[code] > 0.5
    }


@kernel()
def _taste(
    code_of: Numbers, size: int, articles: Numbers, weights: Floats
) -> tuple[Floats, Numbers]:
    shares = np.zeros((len(weights), size))
    for row in range(len(weights)):
        total = 1.0  # which keeps a single read from meaning all
        for index in range(len(articles)):
            total += abs(weights[row, index])
        for index, article in enumerate(articles):
            if code_of[article]:
                shares[row, code_of[article]] += weights[row, index] / total
    codes, strengths, count = np.empty(size, np.int32), np.empty(size), 0
    for code in range(size):
        codes[count], strengths[count] = code, shares[RECENT, code] + shares[LONG_TERM, code]
        count += strengths[count] > 0
    return shares, highest_first(strengths[:count], codes[:count])
