"""Adjacency lists: a sorted list of numbers for each account, end to end in one array.

A pair of numbers travels as one key, `row << 32 | item`, so that pairs sort as integers.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsrec_core.arrays import Cell, Integers, Numbers
from newsrec_core.kernel import kernel

ITEM = 2**32 - 1  # masks a key's item


class Adjacency(NamedTuple):
    starts: Integers  # of each row, and then the end of the last
    items: Numbers

    @classmethod
    def of(cls, keys: Integers, size: int) -> "Adjacency":
        """Builds `size` rows from distinct keys in any order."""
        keys = np.sort(keys)
        return cls(keys.searchsorted(np.arange(size + 1) << 32), keys.astype(np.int32))

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def lengths(self) -> Integers:
        return np.diff(self.starts)

    def keys(self) -> Integers:
        return keys_of(np.repeat(np.arange(self.size), self.lengths()), self.items)

    def has(self, keys: Integers) -> NDArray[np.bool_]:
        return places(self, keys)[1]

    def grown(self, size: int) -> "Adjacency":
        return Adjacency(np.pad(self.starts, (0, max(0, size - self.size)), "edge"), self.items)

    def changed(self, added: Integers, removed: Integers) -> "Adjacency":
        """Returns the rows plus keys that they lack, less keys that they have. Both must ascend."""
        gains = np.bincount((added >> 32) + 1, minlength=self.size + 1)
        losses = np.bincount((removed >> 32) + 1, minlength=self.size + 1)
        items = self.along(self.items, added, removed, added.astype(np.int32))
        return Adjacency(self.starts + (gains - losses).cumsum(), items)

    def along(
        self, values: NDArray[Cell], added: Integers, removed: Integers, new: NDArray[Cell]
    ) -> NDArray[Cell]:
        """Returns `values`, one for each item, moved to where `changed` puts their items."""
        return np.asarray(_spliced(values, places(self, added)[0], places(self, removed)[0], new))


def keys_of(rows: NDArray[np.integer], items: NDArray[np.integer]) -> Integers:
    return np.asarray(rows.astype(np.int64) << 32 | items)


def mirrored(keys: Integers) -> Integers:
    return (keys & ITEM) << 32 | keys >> 32


@kernel()
def row(rows: Adjacency, number: int) -> Numbers:
    return rows.items[rows.starts[number] : rows.starts[number + 1]]


@kernel()
def place(rows: Adjacency, number: int, item: int) -> tuple[int, bool]:
    """Returns the index at which an item is, or would go, and whether it is there."""
    low, end = rows.starts[number], rows.starts[number + 1]
    high = end
    while low < high:
        middle = (low + high) >> 1
        if rows.items[middle] < item:
            low = middle + 1
        else:
            high = middle
    return low, low < end and rows.items[low] == item


@kernel()
def places(rows: Adjacency, keys: Integers) -> tuple[Integers, NDArray[np.bool_]]:
    found, present = np.empty(len(keys), np.int64), np.empty(len(keys), np.bool_)
    for index, key in enumerate(keys):
        found[index], present[index] = place(rows, key >> 32, key & ITEM)
    return found, present


@kernel()
def _spliced(
    values: NDArray[Any], before: Integers, dropped: Integers, new: NDArray[Any]
) -> NDArray[Any]:
    result = np.empty(len(values) + len(new) - len(dropped), values.dtype)
    read = written = inserts = drops = 0
    while written < len(result):
        next_insert = before[inserts] if inserts < len(before) else len(values)
        next_drop = dropped[drops] if drops < len(dropped) else len(values)
        run = min(next_insert, next_drop) - read
        for offset in range(run):
            result[np.uint64(written + offset)] = values[np.uint64(read + offset)]
        read, written = read + run, written + run
        if inserts < len(before) and next_insert <= next_drop:
            result[written] = new[inserts]
            written, inserts = written + 1, inserts + 1
        else:
            read, drops = read + 1, drops + 1
    return result
