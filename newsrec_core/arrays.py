"""The types of array that the stages and the indexes share, and small functions on them."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from newsrec_core.kernel import kernel

Numbers: TypeAlias = NDArray[np.int32]  # codes, rows, or articles' numbers with 0 for no article
Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Records: TypeAlias = NDArray[np.void]

Cell = TypeVar("Cell", bound=np.generic)


def numbers(values: Iterable[int] = ()) -> Numbers:
    return np.fromiter(values, np.int32)


NO_NUMBERS = numbers()


def interleaved(lists: Sequence[Numbers]) -> Numbers:
    """Returns each list's first article, then each one's second, and so on."""
    if len(lists) < 2:
        return lists[0] if lists else NO_NUMBERS
    return _interleaved(np.concatenate(lists), np.array([len(each) for each in lists]))


@kernel()
def _interleaved(joined: Numbers, lengths: Integers) -> Numbers:
    woven, count = np.empty_like(joined), 0
    for place in range(lengths.max()):
        start = 0
        for length in lengths:
            if place < length:
                woven[count], count = joined[start + place], count + 1
            start += length
    return woven


def padded(array: NDArray[Cell], rows: int, fill: float = 0) -> NDArray[Cell]:
    """Returns a copy with `rows` rows, of which the new ones hold `fill`."""
    larger = np.full((rows, *array.shape[1:]), fill, array.dtype)
    larger[: len(array)] = array
    return larger


def grown(table: NDArray[Cell], rows: int) -> NDArray[Cell]:
    """Returns the table with at least so many rows. New ones are zero, and some are to spare."""
    if rows <= len(table):
        return table
    # Unlike `padded`'s, these zeros take no memory until they are written to.
    larger = np.zeros((max(rows, len(table) * 3 // 2), *table.shape[1:]), table.dtype)
    larger[: len(table)] = table
    return larger


@kernel()
def among(values: Numbers, ascending: Numbers) -> Mask:
    """Returns `np.isin` for a sorted second array, without its cost on small inputs."""
    found = np.zeros(len(values), np.bool_)
    if len(ascending):
        for index, value in enumerate(values):
            place = np.searchsorted(ascending, value)
            found[index] = place < len(ascending) and ascending[place] == value
    return found
