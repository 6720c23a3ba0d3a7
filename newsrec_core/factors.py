"""Latent factors that learn from every read as it arrives.

Recent reads say what followed one article. Factors pool that evidence over a reader's whole history
and over similar articles, and have placed a new article after a few dozen reads.

A read is set against negative samples from the site's latest reads. So the product of a reader's
vector and an article's estimates the logarithm of how much likelier this reader is to open it than
readers are in general.
"""

from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Integers, Numbers, Records, padded
from newsrec_core.kernel import kernel
from newsrec_core.reader import Stage

WIDTH = 32
# An article has a vector for each role: as a choice, in a history, and as the visit's last read.
CHOSEN, IN_HISTORY, LAST = range(3)
PARTS = ("history", "last", "setting")  # of a reader's vector

LATEST_READS = 512  # that negative samples are drawn from
NEGATIVES = 12
FADING = 0.97  # of a read's weight in the history, with each later one
STEP = 0.8
SHRINKAGE = 0.01
MOST_SQUARES = 1e4  # caps how far AdaGrad slows a vector, so that it can still follow the news
_SETTINGS = 512  # vectors that devices share by their code; regions have as many


class Factors(NamedTuple):
    """The learned vectors. Each ends in AdaGrad's sum of squared gradients, or 0 if unused."""

    articles: Floats  # [article, role, WIDTH + 1]
    settings: Floats  # [a stage, device or region; WIDTH + 1]
    latest: Numbers  # a ring of the site's latest reads
    learned: Integers  # one cell: how many reads there have been

    @classmethod
    def empty(cls) -> "Factors":
        return cls(
            articles=np.zeros((1, 3, WIDTH + 1), np.float32),
            settings=np.zeros((len(Stage) + 2 * _SETTINGS, WIDTH + 1), np.float32),
            latest=np.zeros(LATEST_READS, np.int32),
            learned=np.zeros(1, np.int64),
        )

    def with_rows(self, rows: int) -> "Factors":
        return self._replace(articles=padded(self.articles, rows))

    def add(self, reads: Records) -> None:
        _learn(self, reads)


@kernel(fastmath=True)
def affinities(
    factors: Factors,
    articles: Numbers,
    reads: Numbers,
    stage: int,
    device: int,
    region: int,
    table: Floats,
) -> None:
    """Fills in `table`, as [part, article], for a reader with these reads, latest first."""
    parts = _parts(factors, reads, stage, _setting_rows(stage, device, region))
    vectors = factors.articles
    for column, article in enumerate(articles):
        for part in range(len(PARTS)):
            total = np.float32(0)
            for cell in range(WIDTH):
                total += parts[part, cell] * vectors[article, CHOSEN, cell]
            table[part, column] = total


@kernel(fastmath=True, nogil=True)  # or pages would wait for a whole batch
def _learn(factors: Factors, signals: Records) -> None:
    for signal in signals:
        article, stage = signal["article"] + 0, signal["stage"] + 0  # widened, as in a query
        reads = _until_zero(signal["earlier"])
        rows = _setting_rows(stage, signal["device"], signal["region"])
        _initialise(factors.articles[article, CHOSEN], article)
        for row in rows:
            _initialise(factors.settings[row], -1 - row)

        parts = _parts(factors, reads, stage, rows)
        for part in range(1, len(PARTS)):
            _add_to(parts[0], parts[part], 1.0)
        reader_gradient = _softmax_step(factors, _with_negatives(factors, article, reads), parts[0])
        size = _product(reader_gradient, reader_gradient)
        weight = _latest_weight(len(reads))
        for read in reads:
            _adagrad_step(factors.articles[read, IN_HISTORY], reader_gradient, size, weight)
            weight *= FADING
        if stage == Stage.READING.value and len(reads):
            _adagrad_step(factors.articles[reads[0], LAST], reader_gradient, size, 1.0)
        for row in rows:
            _adagrad_step(factors.settings[row], reader_gradient, size, 1.0)

        factors.latest[factors.learned[0] % LATEST_READS] = article
        factors.learned[0] += 1


@kernel(fastmath=True)
def _parts(factors: Factors, reads: Numbers, stage: int, rows: tuple[int, int, int]) -> Floats:
    parts = np.zeros((len(PARTS), WIDTH), np.float32)
    weight = _latest_weight(len(reads))
    for read in reads:
        _add_to(parts[0], factors.articles[read, IN_HISTORY], weight)
        weight *= FADING
    if stage == Stage.READING.value and len(reads):
        _add_to(parts[1], factors.articles[reads[0], LAST], 1.0)
    for row in rows:
        _add_to(parts[2], factors.settings[row], 1.0)
    return parts


@kernel()
def _with_negatives(factors: Factors, article: int, reads: Numbers) -> Numbers:
    """Returns the article, then negative samples that the reader could have chosen instead."""
    count = factors.learned[0]
    sample, found = np.zeros(1 + NEGATIVES, np.int32), 1
    sample[0] = article
    for draw in range(min(count, NEGATIVES)):
        negative = factors.latest[_scrambled(count * NEGATIVES + draw) % min(count, LATEST_READS)]
        unread = negative != article
        for read in reads:
            unread &= read != negative
        sample[found] = negative
        found += unread
    return sample[:found]


@kernel(fastmath=True)
def _softmax_step(factors: Factors, sample: Numbers, reader: Floats) -> Floats:
    """Takes a softmax step toward the first article, and returns the reader's gradient."""
    odds, total, size = np.zeros(len(sample)), 0.0, _product(reader, reader)
    for place, article in enumerate(sample):
        odds[place] = np.exp(max(-50, min(_product(reader, factors.articles[article, CHOSEN]), 50)))
        total += odds[place]
    reader_gradient = np.zeros(WIDTH, np.float32)
    for place, article in enumerate(sample):
        error = (place == 0) - odds[place] / total
        _add_to(reader_gradient, factors.articles[article, CHOSEN], error)
        _adagrad_step(factors.articles[article, CHOSEN], reader, size, error)
    return reader_gradient


@kernel(fastmath=True)
def _adagrad_step(vector: Floats, gradient: Floats, size: float, amount: float) -> None:
    """Takes an AdaGrad step, at one rate for all cells. `size` is the gradient's squared length."""
    vector[WIDTH] = min(max(vector[WIDTH], 1) + amount * amount * size, MOST_SQUARES)
    step = STEP / np.sqrt(vector[WIDTH])
    kept, gained = np.float32(1 - step * SHRINKAGE * abs(amount)), np.float32(step * amount)
    for cell in range(WIDTH):
        vector[cell] = kept * vector[cell] + gained * gradient[cell]


@kernel()
def _initialise(vector: Floats, seed: int) -> None:
    """Gives an unused vector a little noise, the same everywhere, as learning can't leave zero."""
    if not vector[WIDTH]:
        for cell in range(WIDTH):
            vector[cell] = (_scrambled(seed * WIDTH + cell) / 2**31 - 1) * 0.09
        vector[WIDTH] = 1


@kernel()
def _until_zero(articles: Numbers) -> Numbers:
    count = 0
    while count < len(articles) and articles[count]:
        count += 1
    return articles[:count]


@kernel()
def _setting_rows(stage: int, device: int, region: int) -> tuple[int, int, int]:
    first = Stage.READING.value + 1
    return stage, first + device % _SETTINGS, first + _SETTINGS + region % _SETTINGS


@kernel()
def _latest_weight(reads: int) -> float:
    """Returns the latest read's weight, such that a history's squared weights add up to 1."""
    return float(np.sqrt((1 - FADING**2) / (1 - FADING ** (2 * max(reads, 1)))))


@kernel(fastmath=True)
def _product(one: Floats, other: Floats) -> float:
    total = np.float32(0)
    for cell in range(WIDTH):
        total += one[cell] * other[cell]
    return float(total)


@kernel(fastmath=True)
def _add_to(total: Floats, vector: Floats, weight: float) -> None:
    for cell in range(WIDTH):
        total[cell] += np.float32(weight) * vector[cell]


@kernel()
def _scrambled(number: int) -> int:
    """Returns a 32-bit hash of the number."""
    for _ in range(2):
        number = ((number ^ number >> 16) * 0x45D9F3B) & 0xFFFFFFFF
    return number ^ number >> 16
