"""Fits the ranker's network, by a softmax over each decision's articles.

It is written on NumPy, as the libraries that have such a loss weigh more than all of newsrec.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from newsrec.training.examples import Example
from newsrec_core.arrays import Floats, Integers
from newsrec_core.kernel import kernel
from newsrec_core.network import Inputs, Network, mean_of_leaders

UNITS = 64
EPOCHS = 5
BATCH = 64  # decisions
STEP = 0.002  # AdamW's at its largest
DECAY = 0.3
_WARM_UP = 20  # steps
_SAMPLED = 1000  # decisions that the inputs' scales are taken from


class _Batch(NamedTuple):
    inputs: Floats  # [article, input], standardised
    pages: Floats  # [decision, input]
    starts: Integers  # of each decision's articles, and the end of the last
    click_values: Floats
    offsets: Floats


def fit(examples: Sequence[Example], lead_by: int) -> Network:
    """Returns a network fitted to the examples. The feature `lead_by` picks a page's leaders."""
    sample = np.concatenate([each.features for each in examples[:: 1 + len(examples) // _SAMPLED]])
    inputs = _inputs(sample, lead_by)
    seen = inputs.of(sample.T)
    mean, unit = seen.mean(axis=1), 1 / seen.std(axis=1).clip(min=0.4)
    random = np.random.default_rng(0)
    weights = _initial(len(mean), random)
    adam = _AdamW(weights, steps=EPOCHS * -(-len(examples) // BATCH))
    # One thread, so that pages keep the other cores.
    with threadpool_limits(1, "blas"):
        for _ in range(EPOCHS):
            order = random.permutation(len(examples)).tolist()
            for start in range(0, len(order), BATCH):
                part = [examples[index] for index in order[start : start + BATCH]]
                adam.step(_gradients(weights, _batch(part, inputs, mean, unit)))
    own, page, biases, outputs, direct = weights
    own, page = own * unit, page * unit
    return Network(inputs, own, page, biases - (own + page) @ mean, outputs, direct * unit)


def _inputs(sample: Floats, lead_by: int) -> Inputs:
    """Returns the features that vary. Shares and counts get a scale that makes them logarithmic."""
    lowest, highest = sample.min(axis=0), sample.max(axis=0)
    rows = [lead_by, *(row for row in np.flatnonzero(lowest < highest).tolist() if row != lead_by)]
    sizes = []
    for values in np.abs(sample.T[rows]):
        sizes.append(np.quantile(values[values > 0], (0.1, 0.9)) if values.any() else (1, 1))
    small, large = np.array(sizes, np.float32).T
    is_score = (lowest[rows] < 0) & (large < 20)
    scales = 2 / np.where(is_score, large, np.maximum(small, large / 100)).clip(min=1e-12)
    return Inputs(np.array(rows, np.int32), lowest[rows], highest[rows], scales)


def _initial(inputs: int, random: np.random.Generator) -> list[Floats]:
    """Returns first weights, in the order of `Network`'s, that hardly change the weighted score."""
    spreads = (0.35 / inputs**0.5, 0.35 / inputs**0.5, 0.3, 0.03, 0)
    shapes = ((UNITS, inputs), (UNITS, inputs), (UNITS,), (UNITS,), (inputs,))
    pairs = zip(spreads, shapes, strict=True)
    return [random.normal(0, spread, shape).astype(np.float32) for spread, shape in pairs]


def _batch(examples: list[Example], inputs: Inputs, mean: Floats, unit: Floats) -> _Batch:
    table = inputs.of(np.concatenate([example.features for example in examples]).T)
    table -= mean[:, None]
    table *= unit[:, None]
    starts = np.cumsum([0, *(len(example.offsets) for example in examples)])
    return _Batch(
        table.T,
        _pages(table, starts),
        starts,
        np.concatenate([example.click_values for example in examples]),
        np.concatenate([example.offsets for example in examples]),
    )


@kernel()
def _pages(table: Floats, starts: Integers) -> Floats:
    pages = np.empty((len(starts) - 1, len(table)), np.float32)
    for decision in range(len(pages)):
        mean = mean_of_leaders(table[:, starts[decision] : starts[decision + 1]])
        for row in range(len(table)):  # to assign a whole row takes Numba seconds to compile
            pages[decision, row] = mean[row]
    return pages


def _gradients(weights: list[Floats], batch: _Batch) -> list[Floats]:
    own, page, biases, outputs, direct = weights
    hidden = batch.inputs @ own.T
    hidden += (batch.pages @ page.T + biases).repeat(np.diff(batch.starts), axis=0)
    np.maximum(hidden, 0, out=hidden)
    scores = batch.offsets + hidden @ outputs + batch.inputs @ direct
    errors = _errors(scores, batch.click_values, batch.starts)
    by_article = np.outer(errors, outputs) * (hidden > 0)
    by_page = np.add.reduceat(by_article, batch.starts[:-1])
    return [
        by_article.T @ batch.inputs,
        by_page.T @ batch.pages,
        by_page.sum(axis=0),
        errors @ hidden,
        errors @ batch.inputs,
    ]


@kernel()
def _errors(scores: Floats, click_values: Floats, starts: Integers) -> Floats:
    """Returns the loss's slope at each score. A choice counts for as much as what came of it.

    A dislike counts as a choice of any other article.
    """
    # Plain loops, as arithmetic on slices takes Numba five seconds to compile.
    errors, odds = np.zeros(len(scores), np.float32), np.empty(len(scores))
    for decision in range(len(starts) - 1):
        rows = range(starts[decision], starts[decision + 1])
        best, total = -np.inf, 0.0
        for row in rows:
            best = max(best, scores[row])
        for row in rows:
            odds[row] = np.exp(scores[row] - best) + 1e-12
            total += odds[row]
        for chosen in rows:
            value, chance = click_values[chosen], odds[chosen] / total
            if value < 0:
                value *= chance / (1 + 1e-6 - chance)
            if value:
                for row in rows:
                    errors[row] += value * (odds[row] / total - (row == chosen))
    return errors


class _AdamW:
    """The AdamW optimiser, which changes the weights in place by steps that fall to nothing."""

    def __init__(self, weights: list[Floats], steps: int) -> None:
        self._state = [(each, np.zeros_like(each), np.zeros_like(each)) for each in weights]
        self._steps, self._taken = steps, 0

    def step(self, gradients: list[Floats]) -> None:
        self._taken += 1
        size = STEP * min(1, self._taken / _WARM_UP) * (1 - self._taken / self._steps)
        for (weights, mean, square), gradient in zip(self._state, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            spread = np.sqrt(square / (1 - 0.99**self._taken)) + 1e-6
            weights -= size * (mean / spread + DECAY * weights)
