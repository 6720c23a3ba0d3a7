"""The array types that the indexes share, and how their tables grow."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

_Scalar = TypeVar("_Scalar", bound=np.generic)


def grown(table: NDArray[_Scalar], rows: int) -> NDArray[_Scalar]:
    """Returns the table with at least so many rows. New ones are zero, and some are to spare."""
    if rows <= len(table):
        return table
    larger = np.zeros((max(rows, len(table) * 3 // 2), *table.shape[1:]), table.dtype)
    larger[: len(table)] = table
    return larger
