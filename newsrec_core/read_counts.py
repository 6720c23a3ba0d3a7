"""Read counts: a list of recent reads, summed by article.

Each read is weighed in six ways: two that halve every so many later reads, and four that halve with
time. The first kind suits any traffic, and the second shows when a list has gone stale.

One read says little. So each article gives up part of a read, and more of one the less its list's
readers agree: where every article has one reader, hardly anything is left. This is absolute
discounting, as in Ney, Essen and Kneser's language models.

Anyone can make a browser's read, so an article gives up the latest of those whole.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.kernel import kernel
from newsrec_core.time import HOUR, SECOND

SCALES = ("64_reads", "512_reads", "8h", "2h", "30m", "8m")
LONGEST = 4096  # entries in a list of recent reads
LEADERS = 256
FROM_BROWSER = 1 << 31  # the bit of an entry above its article
TRUSTED_READS = 10  # the weight at which a list's shares add up to a half
_LATELY = 256  # reads
_PRIOR_AGREEMENT = 2  # reads, so that the first few on a new site still count

_BY_READS = (0.5 ** (np.arange(LONGEST)[:, None] / np.array([64, 512]))).astype(np.float32)
_SLOWEST = 1 / (8 * HOUR)  # halvings a millisecond
_RATES = np.array([0, 0, 1, 4, 16, 64]) * _SLOWEST
# What is left of a read after so many seconds, and so many steps: quicker than an exponential.
_STEP = 1024  # seconds
_BY_SECONDS = np.exp2(-np.arange(_STEP)[:, None] * SECOND * _RATES).astype(np.float32)
_BY_STEPS = np.exp2(-np.arange(_STEP)[:, None] * _STEP * SECOND * _RATES).astype(np.float32)
_BY_STEPS[_BY_STEPS < 1e-9] = 0

Cells: TypeAlias = NDArray[np.int16]  # a hash table of rows, with -1 where it is empty
# The table; each row's article; its weights by scale; their totals; the newest read's time.
Sums: TypeAlias = tuple[Cells, Numbers, Floats, Floats, int]


class ReadCounts:
    __slots__ = ("_leaders", "scatter", "sums")

    def __init__(self, entries: Integers, newest: int) -> None:
        table, articles, weights, totals, lone = _sum_by_article(entries)
        self.sums: Sums = table, articles, weights, totals, newest
        # Good and Turing's chance that the next read is of an article that nobody read lately.
        self.scatter: float = lone / (min(len(entries), _LATELY) + TRUSTED_READS)
        self._leaders: Numbers | None = None

    @property
    def leaders(self) -> Numbers:
        """The most read articles, best first."""
        if self._leaders is None:
            _, articles, weights, totals, _ = self.sums
            self._leaders = articles[np.sort(_sort_keys(weights, totals))[:LEADERS] & 0xFFFF]
        return self._leaders

    def shares(self, articles: Numbers, time: int) -> Floats:
        """Returns these articles' shares of the reads at `time`, as [scale, article]."""
        shares = np.zeros((len(SCALES), len(articles)), np.float32)
        look_up(self.sums, articles, time, shares, np.empty(len(SCALES)))
        return shares


@kernel(inline="always")
def _cell(table: Cells, known: Numbers, article: int) -> np.uint32:
    """Returns the cell that holds the article's row, or the empty one that would."""
    cell = np.uint32((article * 2654435761 >> 13) & (len(table) - 1))
    while table[cell] >= 0 and known[np.uint32(table[cell])] != article:
        cell = np.uint32((cell + 1) & (len(table) - 1))
    return cell


@kernel()
def _sum_by_article(entries: Integers) -> tuple[Cells, Numbers, Floats, Floats, int]:
    """Returns the first four of `Sums`, and how many articles were read just once lately."""
    cells = 2
    while cells < 2 * len(entries):
        cells *= 2
    table = np.full(cells, -1, np.int16)
    articles = np.empty(len(entries), np.int32)
    weights = np.zeros((len(entries) + 1, len(SCALES)), np.float32)
    rows, unassigned = 0, len(entries)  # the row for what counts toward no article
    newest = entries[-1] >> 32 if len(entries) else 0
    seconded = np.zeros(len(entries), np.bool_)  # by row: whether a later browser read it too
    from_server = np.zeros(len(entries), np.bool_)
    counts, lone = np.zeros(len(entries), np.int32), 0
    for back in range(len(entries)):  # indexes are unsigned, which spares a test for negative ones
        entry = entries[np.uint32(len(entries) - 1 - back)]
        article = entry & (FROM_BROWSER - 1)
        cell = _cell(table, articles, article)
        if table[cell] < 0:
            table[cell], articles[rows] = rows, article
            rows += 1
        row = np.uint32(table[cell])
        counts[row] += 1
        if back < _LATELY and counts[row] <= 2:
            lone += 1 if counts[row] == 1 else -1
        if not entry & FROM_BROWSER:
            from_server[row] = True
        elif not seconded[row]:
            seconded[row], row = True, np.uint32(unassigned)
        weights[row, 0] += _BY_READS[back, 0]
        weights[row, 1] += _BY_READS[back, 1]
        age = newest - (entry >> 32)
        steps, seconds = np.uint32(min(age // _STEP, _STEP - 1)), np.uint32(age % _STEP)
        for scale in range(2, len(SCALES)):
            weights[row, scale] += _BY_STEPS[steps, scale] * _BY_SECONDS[seconds, scale]
    totals = weights[unassigned].astype(np.float64)
    once, twice = np.count_nonzero(counts[:rows] == 1), np.count_nonzero(counts[:rows] == 2)
    discount = once / (once + 2 * twice + _PRIOR_AGREEMENT)
    for each in range(rows):
        given_up = discount / (counts[each] - seconded[each]) if from_server[each] else 0
        for scale in range(len(SCALES)):
            totals[scale] += weights[each, scale]
            weights[each, scale] *= np.float32(1 - given_up)
    return table, articles[:rows].copy(), weights[:rows].copy(), totals, lone


@kernel()
def _sort_keys(weights: Floats, totals: Floats) -> Integers:
    """Returns sort keys that end in the row: the largest share first, then the latest read."""
    keys = np.empty(len(weights), np.int64)
    for row in range(len(weights)):
        shares = 0.0
        for scale in range(len(SCALES)):
            shares += weights[row, scale] / totals[scale]
        keys[row] = int((len(SCALES) + 1 - shares) * 2**40) << 16 | row
    return keys


@kernel()
def look_up(sums: Sums, articles: Numbers, time: int, shares: Floats, totals: Floats) -> None:
    """Fills in `shares`, which are zeros, and each scale's total weight at `time`.

    The shares of a short or stale list add up to less than 1.
    """
    table, known, weights, summed, newest = sums
    to_share = np.empty(len(SCALES))
    for scale, rate in enumerate(_RATES):
        decay = np.exp2(-min(max(0, time - newest) * rate, 60))
        totals[scale] = summed[scale] * decay
        to_share[scale] = decay / (totals[scale] + TRUSTED_READS)
    for column, article in enumerate(articles if len(known) else articles[:0]):
        row = table[_cell(table, known, article)]
        if row >= 0:
            for scale in range(len(SCALES)):
                shares[scale, column] = weights[row, scale] * to_share[scale]
