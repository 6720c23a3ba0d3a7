"""A sort for kernels. On a page's few values, NumPy takes longer to set one up than to do it."""

import numpy as np

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.kernel import kernel

_GAPS = (44_842, 19_930, 8858, 3937, 1750, 701, 301, 132, 57, 23, 10, 4, 1)  # Ciura's, extended


@kernel()
def highest_first(values: Floats, ties: Numbers) -> Numbers:
    """Returns `ties` by falling value, using Shell's sort. Of two alike, the lower is first."""
    values, order = values.copy(), ties.copy()
    for gap in _GAPS:
        for end in range(gap, len(order)):
            value, tie, place = values[end], order[end], end
            while place >= gap:
                above = np.uint32(place - gap)
                if values[above] > value or (values[above] == value and order[above] <= tie):
                    break
                values[np.uint32(place)], order[np.uint32(place)] = values[above], order[above]
                place -= gap
            values[place], order[place] = value, tie
    return order
