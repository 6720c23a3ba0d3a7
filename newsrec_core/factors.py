"""Latent factors that learn from every read as it arrives.

Recent reads say what followed one article. Factors pool that evidence over a reader's whole history
and over similar articles. An article's vector is its category's plus its own, so one that is new
starts where its category is, and a small site learns from all of a category's reads at once.

A read is set against negative samples from the site's latest reads. So the product of a reader's
vector and an article's estimates the logarithm of how much likelier this reader is to open it than
readers are in general.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from newsrec_core.arrays import Floats, Integers, Numbers, Records, padded
from newsrec_core.kernel import kernel
from newsrec_core.noise import fill_with_noise, scrambled
from newsrec_core.reader import Stage

WIDTH = 32
# An article and a category each have a vector for every role: as a choice, in a history, as the
# last read, and as the one before that.
CHOSEN, IN_HISTORY, LAST, BEFORE_LAST = range(_ROLES := 4)
PARTS = ("history", "last", "setting")  # of a reader's vector

LATEST_READS = 256  # that negative samples are drawn from
NEGATIVES = 16
FADING = 0.97  # of a read's weight in the history, with each later one
CATEGORY = 0.8  # the weight of a category's vector beside an article's own
STEP = 0.5
SHRINKAGE = 0.01
MOST_SQUARES = 1e5  # caps how far AdaGrad slows a vector, so that it can still follow the news

# The table's rows are the stages', devices', regions', categories' and articles', in that order.
_CODES = 1021  # that devices share by their hash, as regions and categories do
_DEVICES = len(Stage)
_REGIONS, _CATEGORIES = _DEVICES + _CODES, _DEVICES + 2 * _CODES
_ARTICLES = _CATEGORIES + _ROLES * _CODES

# A reader's vector is a weighted sum of rows: each one's row, weight and part.
_Terms: TypeAlias = list[tuple[int, float, int]]


class Factors(NamedTuple):
    vectors: Floats  # [row, WIDTH + 1]: each ends in AdaGrad's sum of squared gradients, or 0
    categories: Integers  # by article: the hash of its category, as its latest read had it
    latest: Numbers  # a ring of the site's latest reads
    learned: Integers  # one cell: how many reads there have been

    @classmethod
    def empty(cls) -> "Factors":
        return cls(
            vectors=np.zeros((_ARTICLES + _ROLES, WIDTH + 1), np.float32),
            categories=np.zeros(1, np.int64),
            latest=np.zeros(LATEST_READS, np.int32),
            learned=np.zeros(1, np.int64),
        )

    def with_rows(self, articles: int) -> "Factors":
        vectors = padded(self.vectors, _ARTICLES + _ROLES * articles)
        return self._replace(vectors=vectors, categories=padded(self.categories, articles))

    def add(self, reads: Records) -> None:
        _learn(self, reads)


@kernel(fastmath=True)
def affinities(
    factors: Factors,
    articles: Numbers,
    coding: tuple[Numbers, Integers],
    reads: Numbers,
    setting: tuple[int, int, int],
    table: Floats,
) -> None:
    """Fills in a row of `table` for each part, one for what the category alone gives, and the sum.

    `coding` is each article's category, and each category's hash. `reads` are the reader's, latest
    first, and `setting` is their stage, device and region.
    """
    vectors, parts = factors.vectors, np.zeros((len(PARTS), WIDTH), np.float32)
    for row, weight, part in _terms(factors, reads, setting):
        for cell in range(WIDTH):
            parts[part, cell] += np.float32(weight) * vectors[row, cell]
    category_of, hashes = coding
    for column, article in enumerate(articles):
        own, shared = _rows(article, hashes[category_of[article]], CHOSEN)
        for part in range(len(PARTS)):
            by_itself = by_category = np.float32(0)
            for cell in range(WIDTH):
                by_itself += parts[part, cell] * vectors[np.uint32(own), cell]
                by_category += parts[part, cell] * vectors[np.uint32(shared), cell]
            table[part, column] = by_itself + CATEGORY * by_category
            table[len(PARTS), column] += CATEGORY * by_category
            table[len(PARTS) + 1, column] += table[part, column]


@kernel(fastmath=True, nogil=True)  # or pages would wait for a whole batch
def _learn(factors: Factors, signals: Records) -> None:
    vectors = factors.vectors
    for signal in signals:
        article, reads = signal["article"], _until_zero(signal["earlier"])
        factors.categories[article] = signal["category"] or factors.categories[article]
        own, shared = _rows(article, factors.categories[article], CHOSEN)
        _initialise(vectors[own], own)
        if factors.categories[article]:
            _initialise(vectors[shared], shared)

        setting: Any = (
            np.int64(signal["stage"]),
            np.int64(signal["device"]),
            np.int64(signal["region"]),
        )
        terms, reader = _terms(factors, reads, setting), np.zeros(WIDTH, np.float32)
        for row, weight, _ in terms:
            _add_to(reader, vectors[row], weight)
        gradient = _softmax_step(factors, _with_negatives(factors, article, reads), reader)
        size = _product(gradient, gradient)
        for row, weight, _ in terms:
            _adagrad_step(vectors[row], gradient, size, weight)

        factors.latest[factors.learned[0] % LATEST_READS] = article
        factors.learned[0] += 1


@kernel()
def _terms(factors: Factors, reads: Numbers, setting: tuple[int, int, int]) -> _Terms:
    stage, device, region = setting
    terms = [
        (row, 1.0, 2) for row in (stage, _DEVICES + device % _CODES, _REGIONS + region % _CODES)
    ]

    def add(read: int, role: int, weight: float, part: int) -> None:
        own, shared = _rows(read, factors.categories[read], role)
        terms.append((own, weight, part))
        if factors.categories[read]:
            terms.append((shared, weight * CATEGORY, part))

    weight = _latest_weight(len(reads))
    for read in reads:
        add(read, IN_HISTORY, weight, 0)
        weight *= FADING
    for back, read in enumerate(reads[: 2 if stage == Stage.READING.value else 0]):
        add(read, LAST + back, 1 - back / 2, 1)
    return terms


@kernel(inline="always")
def _rows(article: int, category: int, role: int) -> tuple[int, int]:
    """Returns the rows of an article's own vector and of its category's."""
    return _ARTICLES + _ROLES * article + role, _CATEGORIES + _ROLES * (category % _CODES) + role


@kernel()
def _with_negatives(factors: Factors, article: int, reads: Numbers) -> Numbers:
    """Returns the article, then negative samples that the reader could have chosen instead."""
    count = factors.learned[0]
    sample, found = np.zeros(1 + NEGATIVES, np.int32), 1
    sample[0] = article
    for draw in range(min(count, NEGATIVES)):
        negative = factors.latest[scrambled(count * NEGATIVES + draw) % min(count, LATEST_READS)]
        unread = negative != article
        for read in reads:
            unread &= read != negative
        sample[found] = negative
        found += unread
    return sample[:found]


@kernel(fastmath=True)
def _softmax_step(factors: Factors, sample: Numbers, reader: Floats) -> Floats:
    """Takes a softmax step toward the first article, and returns the reader's gradient."""
    vectors, size = factors.vectors, _product(reader, reader)
    chosen, odds = np.zeros((len(sample), WIDTH), np.float32), np.empty(len(sample))
    for place, article in enumerate(sample):
        own, shared = _rows(article, factors.categories[article], CHOSEN)
        _add_to(chosen[place], vectors[own], 1.0)
        _add_to(chosen[place], vectors[shared], CATEGORY)
        odds[place] = np.exp(max(-50, min(_product(reader, chosen[place]), 50)))
    reader_gradient, total = np.zeros(WIDTH, np.float32), odds.sum()
    for place, article in enumerate(sample):
        error = (place == 0) - odds[place] / total
        _add_to(reader_gradient, chosen[place], error)
        own, shared = _rows(article, factors.categories[article], CHOSEN)
        _adagrad_step(vectors[own], reader, size, error)
        if factors.categories[article]:
            _adagrad_step(vectors[shared], reader, size, error * CATEGORY)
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
        fill_with_noise(vector[:WIDTH], seed, 0.09)
        vector[WIDTH] = 1


@kernel()
def _until_zero(articles: Numbers) -> Numbers:
    count = 0
    while count < len(articles) and articles[count]:
        count += 1
    return articles[:count]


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
