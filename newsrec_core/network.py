"""A trained neural network with one hidden layer, as arrays.

It scores each article beside the leading ones on the same page, which trees can't do: ten reads
mean one thing among breaking news, and another among last week's features.
"""

from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.kernel import kernel

LEADERS = 10  # the candidates whose mean describes the page
_AT_ONCE = 16


class Inputs(NamedTuple):
    """The features that a network reads, and how each is brought to a common scale."""

    rows: Numbers  # of the feature table; the first is the score that picks the leaders
    # The range seen in training. Beyond it a network's answer would be a guess.
    lowest: Floats
    highest: Floats
    scales: Floats  # a scaled value is about linear up to 1, and logarithmic after

    def of(self, features: Floats) -> Floats:
        """Returns the inputs as [input, article], from features as [feature, article]."""
        return _compressed(self, np.ascontiguousarray(features, np.float32))


class Network(NamedTuple):
    inputs: Inputs
    own: Floats  # [unit, input]: the weights of the article's inputs
    page: Floats  # [unit, input]: those of the leaders' mean
    biases: Floats  # [unit]
    outputs: Floats  # [unit]
    direct: Floats  # [input]: weights that skip the hidden layer

    @classmethod
    def blank(cls) -> "Network":
        row, table = np.zeros(1, np.float32), np.zeros((1, 1), np.float32)
        return cls(Inputs(np.zeros(1, np.int32), row, row, row), table, table, row, row, row)

    def predict(self, features: Floats) -> Floats:
        """Returns each article's score, from features given as [feature, article]."""
        return _scores(self, self.inputs.of(features))


@kernel(fastmath=True)
def _scores(network: Network, inputs: Floats) -> Floats:
    """Returns the network's output. BLAS would wake its threads, which takes longer than this."""
    mean, (rows, articles) = mean_of_leaders(inputs), inputs.shape
    hidden, scores = _product(network.own, inputs), np.zeros(articles, np.float32)
    page, direct = network.page, network.direct
    for row in range(rows):
        for column in range(articles):
            scores[column] += direct[row] * inputs[row, column]
    for unit, output in enumerate(network.outputs):
        bias = network.biases[unit]
        for row in range(rows):
            bias += page[unit, row] * mean[row]
        for column in range(articles):
            scores[column] += output * max(hidden[unit, column] + bias, np.float32(0))
    return scores


@kernel(fastmath=True)
def _product(weights: Floats, inputs: Floats) -> Floats:
    """Returns the matrix product. It takes many rows at a time, whose weights stay in registers."""
    product, rows = np.zeros((len(weights), inputs.shape[1]), np.float32), len(inputs)
    for block in range(rows // _AT_ONCE):
        for unit in range(len(weights)):
            for column in range(inputs.shape[1]):
                total = product[unit, column]
                for step in range(_AT_ONCE):
                    row = _AT_ONCE * block + step
                    total += weights[unit, row] * inputs[row, column]
                product[unit, column] = total
    for last in range(rows - rows % _AT_ONCE, rows):
        for unit in range(len(weights)):
            for column in range(inputs.shape[1]):
                product[unit, column] += weights[unit, last] * inputs[last, column]
    return product


@kernel()
def mean_of_leaders(inputs: Floats) -> Floats:
    """Returns the mean of the columns with the highest first row; of two alike, the earlier."""
    mean, leaders = np.zeros(len(inputs), np.float32), min(LEADERS, inputs.shape[1])
    left = inputs[0].copy()
    for _ in range(leaders):  # a sort would take Numba a second to compile
        best = 0
        for column in range(len(left)):
            best = column if left[column] > left[best] else best
        left[best] = -np.inf
        for row in range(len(inputs)):
            mean[row] += inputs[row, best] / leaders
    return mean


@kernel()
def _compressed(inputs: Inputs, features: Floats) -> Floats:
    """Returns ±log2(1 + |value|), with straight lines between powers of two.

    That is a float's bits read as an integer, which takes a processor no time.
    """
    table = np.empty((len(inputs.rows), features.shape[1]), np.float32)
    for place, row in enumerate(inputs.rows):
        lowest, highest, scale = inputs.lowest[place], inputs.highest[place], inputs.scales[place]
        for column in range(features.shape[1]):
            value = min(max(features[row, column], lowest), highest) * scale
            bits = np.float32(np.float32(1) + abs(value)).view(np.int32)
            logarithm = np.float32(np.int32(bits - (127 << 23))) * np.float32(2.0**-23)
            table[place, column] = logarithm if value >= 0 else -logarithm
    return table
