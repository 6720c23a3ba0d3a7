"""A table of dense unit vectors, one a row, for the averages of many articles' wordings."""

import numpy as np

from newsrec_core.arrays import Floats, Numbers, grown
from newsrec_core.kernel import kernel

DIMENSIONS = 512  # a power of two
_ONE = np.iinfo(np.int16).max


class Contexts:
    """Dense unit vectors in rows, stored as 16-bit whole numbers."""

    def __init__(self) -> None:
        self._values = np.zeros((0, DIMENSIONS), np.int16)

    def reserve(self, rows: int) -> None:
        self._values = grown(self._values, rows)

    def put(self, row: int, vector: Floats) -> None:
        """Stores the vector, scaled to length one."""
        self._values[row] = vector * (_ONE / (np.linalg.norm(vector) or 1))

    def get(self, rows: int | Numbers) -> Floats:
        return self._values[rows].astype(np.float32) * np.float32(1 / _ONE)


@kernel()
def hashed_sum(terms: Numbers, weights: Floats, rows: Numbers, shares: Floats) -> Floats:
    """Returns a weighted sum of sparse rows as a dense vector, by feature hashing.

    A term's low bits choose its place and the next its sign, so collisions cancel on average.
    """
    total = np.zeros(2 * DIMENSIONS, np.float32)
    for index, row in enumerate(rows):
        for place in range(weights.shape[1]):
            if weights[row, place] == 0:
                break
            total[terms[row, place] & (2 * DIMENSIONS - 1)] += shares[index] * weights[row, place]
    return total[:DIMENSIONS] - total[DIMENSIONS:]
