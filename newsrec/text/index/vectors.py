"""A table of sparse unit vectors, one a row, and the arithmetic on them."""

import numpy as np

from newsrec_core.arrays import Floats, Numbers, grown
from newsrec_core.kernel import kernel

WIDTH = 384
# The kernel looks terms up in a hash table that fits the processor's cache. A power of two.
_SLOTS = 1 << 14
_FREE = -1


class Vectors:
    """Sparse unit vectors in rows, each with its heaviest terms first, ended by a weight of 0."""

    def __init__(self) -> None:
        self.terms: Numbers = np.zeros((0, WIDTH), np.int32)
        self.weights: Floats = np.zeros((0, WIDTH), np.float32)

    def reserve(self, rows: int) -> None:
        self.terms, self.weights = grown(self.terms, rows), grown(self.weights, rows)

    def put(self, row: int, terms: Numbers, weights: Floats) -> None:
        """Stores the heaviest of these terms, scaled to length one."""
        kept = np.argpartition(-weights, WIDTH)[:WIDTH] if len(terms) > WIDTH else slice(None)
        terms, weights = terms[kept], weights[kept]
        order = np.argsort(-weights)
        self.terms[row, : len(order)] = terms[order]
        self.weights[row, : len(order)] = weights[order] / (np.linalg.norm(weights) or 1)
        self.weights[row, len(order) :] = 0

    def get(self, row: int) -> tuple[Numbers, Floats]:
        size = np.count_nonzero(self.weights[row])
        return self.terms[row, :size], self.weights[row, :size]

    def cosines(self, row: int, others: Numbers) -> Floats:
        return _cosines(self.terms, self.weights, row, others)


@kernel(inline="always")
def _slot(keys: Numbers, term: int) -> int:
    """Returns the slot of the hash table where the term is, or would go."""
    slot = term & (_SLOTS - 1)
    # Only a collision makes this loop; with `and`, every match would be a branch to mispredict.
    while (keys[slot] ^ term) * np.int64(keys[slot] - _FREE):
        slot = (slot + 1) & (_SLOTS - 1)
    return slot


@kernel()
def _cosines(terms: Numbers, weights: Floats, row: int, others: Numbers) -> Floats:
    keys, values = np.full(_SLOTS, _FREE, np.int32), np.zeros(_SLOTS, np.float32)
    for place in range(WIDTH):
        slot = _slot(keys, terms[row, place])
        keys[slot] = terms[row, place]
        values[slot] += weights[row, place]
    cosines = np.zeros(len(others), np.float32)
    for index, other in enumerate(others):
        total = np.float32(0)
        for place in range(WIDTH):
            if weights[other, place] == 0:
                break
            total += weights[other, place] * values[_slot(keys, terms[other, place])]
        cosines[index] = total
    return cosines
