"""Measures how widely attention is spread over articles. A feedback loop narrows it daily."""

from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Integers, Numbers

LEADERS = 10


class Spread(NamedTuple):
    articles: int  # that got any
    coverage: float  # the share of the new articles that did
    effective: float  # so many articles, with an equal share each, would be as concentrated
    leaders: float  # the share that went to the ten with most


def spread_of(counts: Floats | Integers, new: Numbers) -> Spread:
    """Returns the spread of slots or reads, given by number. `new` articles deserved a chance."""
    given = np.flatnonzero(counts)
    if not len(given):
        return Spread(0, 0.0, 0.0, 0.0)
    shares = np.sort(counts[given]) / counts.sum(dtype=np.float64)
    return Spread(
        articles=len(given),
        coverage=float(np.isin(new, given).mean()) if len(new) else 0.0,
        effective=float(1 / np.square(shares).sum()),
        leaders=float(shares[-LEADERS:].sum()),
    )
