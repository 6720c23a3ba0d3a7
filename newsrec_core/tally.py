"""A trail summed by article.

Each read is weighed in six ways: two that halve every so many later reads, and four that halve
with time. The first kind suits any traffic, and the second knows when a trail has gone cold.
"""

from typing import TypeAlias

import numpy as np
from numba import njit
from numpy.typing import NDArray

from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.time import HOUR, SECOND

SCALES = ("64_reads", "512_reads", "8h", "2h", "30m", "8m")
LONGEST = 4096  # entries in a trail
LEADERS = 256
TRUSTED_READS = 10  # the weight at which a trail's shares add up to a half

_BY_READS = (0.5 ** (np.arange(LONGEST)[:, None] / np.array([64, 512]))).astype(np.float32)
_SLOWEST = 1 / (8 * HOUR)  # halvings a millisecond
_RATES = np.array([0, 0, 1, 4, 16, 64]) * _SLOWEST

Cells: TypeAlias = NDArray[np.int16]  # a hash table of rows, with -1 where it is empty


class Tally:
    __slots__ = ("_leaders", "_newest", "_table", "articles", "totals", "weights")

    def __init__(self, entries: Integers, newest: int) -> None:
        # `weights` is [article, scale], as of the newest read.
        self._table, self.articles, self.weights, self.totals = _sum_by_article(entries)
        self._newest = newest
        self._leaders: Numbers | None = None

    @property
    def leaders(self) -> Numbers:
        """The most read articles, best first."""
        if self._leaders is None:
            self._leaders = self.articles[
                np.sort(_standings(self.weights, self.totals))[:LEADERS] & 0xFFFF
            ]
        return self._leaders

    def shares(self, articles: Numbers, time: int) -> tuple[Floats, Floats]:
        """Some articles' shares at `time`, as [scale, article], and each scale's total weight.

        The shares of a thin or cold trail add up to less than 1.
        """
        idle = max(0, time - self._newest)
        return _look_up(self._table, self.articles, self.weights, self.totals, articles, idle)


@njit(cache=True)
def _cell(table: Cells, known: Numbers, article: int) -> int:
    """Open addressing: the cell that holds the article's row, or the empty one that would."""
    cell = (article * 2654435761 >> 13) & (len(table) - 1)
    while table[cell] >= 0 and known[table[cell]] != article:
        cell = (cell + 1) & (len(table) - 1)
    return cell


@njit(cache=True)
def _sum_by_article(entries: Integers) -> tuple[Cells, Numbers, Floats, Floats]:
    cells = 2
    while cells < 2 * len(entries):
        cells *= 2
    table = np.full(cells, -1, np.int16)
    articles = np.empty(len(entries), np.int32)
    weights = np.empty((len(entries), len(SCALES)), np.float32)
    totals = np.zeros(len(SCALES))
    rows = 0
    for back in range(len(entries)):
        entry = entries[len(entries) - 1 - back]
        cell = _cell(table, articles, entry & 0xFFFFFFFF)
        if table[cell] < 0:
            table[cell], articles[rows], weights[rows] = rows, entry & 0xFFFFFFFF, 0
            rows += 1
        row = table[cell]
        weights[row, 0] += _BY_READS[back, 0]
        weights[row, 1] += _BY_READS[back, 1]
        weight = np.exp2(((entry >> 32) - (entries[-1] >> 32)) * (SECOND * _SLOWEST))
        for scale in range(2, len(SCALES)):
            if weight < 1e-9:
                break
            weights[row, scale] += weight
            weight *= weight
            weight *= weight  # a quarter of the half-life
    for row in range(rows):
        for scale in range(len(SCALES)):
            totals[scale] += weights[row, scale]
    return table, articles[:rows].copy(), weights[:rows].copy(), totals


@njit(cache=True)
def _standings(weights: Floats, totals: Floats) -> Integers:
    """Sort keys that end in the row: the largest share first and, of equals, the latest read."""
    keys = np.empty(len(weights), np.int64)
    for row in range(len(weights)):
        shares = 0.0
        for scale in range(len(SCALES)):
            shares += weights[row, scale] / totals[scale]
        keys[row] = int((len(SCALES) + 1 - shares) * 2**40) << 16 | row
    return keys


@njit(cache=True)
def _look_up(
    table: Cells, known: Numbers, weights: Floats, totals: Floats, articles: Numbers, idle: int
) -> tuple[Floats, Floats]:
    decay = np.exp2(-np.minimum(idle * _RATES, 60))
    totals = totals * decay
    to_share = decay / (totals + TRUSTED_READS)
    shares = np.zeros((len(SCALES), len(articles)), np.float32)
    for column, article in enumerate(articles):
        row = table[_cell(table, known, article)]
        if row >= 0:
            for scale in range(len(SCALES)):
                shares[scale, column] = weights[row, scale] * to_share[scale]
    return shares, totals
