"""A hash set of article numbers, for kernels. Numba's own takes several times as long."""

import numpy as np

from newsrec_core.arrays import Numbers
from newsrec_core.kernel import kernel

VACANT = -1


@kernel()
def int_set_for(count: int) -> Numbers:
    """Returns an empty set with room for `count` values."""
    size = 8
    while size < 4 * count:
        size *= 2
    return np.full(size, VACANT, np.int32)


@kernel(inline="always")
def cell_of(cells: Numbers, value: int) -> np.uint32:
    """Returns the cell that holds the value, or the vacant one that would."""
    cell = np.uint32((value * 2654435761 >> 13) & (len(cells) - 1))
    while cells[cell] != value and cells[cell] != VACANT:
        cell = np.uint32((cell + 1) & (len(cells) - 1))
    return cell


@kernel(inline="always")
def is_new(cells: Numbers, value: int) -> bool:
    """Adds the value, and says whether it wasn't there."""
    cell = cell_of(cells, value)
    was_vacant = cells[cell] == VACANT
    cells[cell] = value
    return bool(was_vacant)
