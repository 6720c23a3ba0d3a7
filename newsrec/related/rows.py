"""Millions of short lists that grow at their ends, packed into one array."""

from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Integers, Numbers, grown
from newsrec_core.kernel import kernel

_MAX_WASTED_SHARE = 0.2


class Packed(NamedTuple):
    """The rows' arrays. Row `r` is `length[r]` cells from `start[r]`, each a value and a minute."""

    start: Integers
    length: Numbers
    cells: Numbers


class PackedRows:
    """Growing rows, each contiguous for speed, and moved to the end when it outgrows its room."""

    def __init__(self) -> None:
        self._start: Integers = np.zeros(0, np.int64)
        self._length: Numbers = np.zeros(0, np.int32)
        self._room: Numbers = np.zeros(0, np.int32)
        self._cells: Numbers = np.zeros((0, 2), np.int32)
        self._end = 0
        self._wasted = 0

    @property
    def packed(self) -> Packed:
        """The arrays for kernels, valid until the next call that changes the rows."""
        return Packed(self._start, self._length, self._cells)

    def make_room(self, rows: Numbers) -> None:
        """Makes room for one more cell in a row for each time that it is named."""
        if self._wasted > self._end * _MAX_WASTED_SHARE:
            self.drop_before(np.iinfo(np.int32).min)
        rows, counts = np.unique(rows, return_counts=True)
        size = int(rows.max(initial=-1)) + 1
        self._start, self._length = grown(self._start, size), grown(self._length, size)
        self._room = grown(self._room, size)
        needed = self._length[rows] + counts
        full = needed > self._room[rows]
        self._move(rows[full], needed[full] + self._length[rows[full]] // 4)

    def drop_before(self, minute: int) -> Numbers:
        """Drops older cells and closes the gaps, in place. Returns the rows that lost any."""
        used = np.flatnonzero(self._room).astype(np.int32)
        before = self._length.copy()
        self._end = _compact(self.packed, self._room, used[np.argsort(self._start[used])], minute)
        self._wasted = 0
        return np.flatnonzero(self._length != before).astype(np.int32)

    def values(self, row: int) -> Numbers:
        return self._row(row)[:, 0].copy()

    def minutes(self, row: int) -> Numbers:
        return self._row(row)[:, 1].copy()

    def discard(self, row: int, values: Numbers) -> None:
        cells = self._row(row)
        kept = cells[~np.isin(cells[:, 0], values)]
        if len(kept) < len(cells):
            cells[: len(kept)], self._length[row] = kept, len(kept)

    def _row(self, row: int) -> Numbers:
        if row >= len(self._start):
            return self._cells[:0]
        return self._cells[self._start[row] : self._start[row] + self._length[row]]

    def _move(self, rows: Numbers, rooms: Integers) -> None:
        starts = self._end + np.cumsum(rooms) - rooms
        self._end += int(rooms.sum())
        self._wasted += int(self._room[rows].sum())
        if self._end > len(self._cells):
            # In place, since a second copy of the largest array would set the peak of memory.
            self._cells.resize((self._end + self._end // 16, 2), refcheck=False)
        _copy_rows(self.packed, rows, starts)
        self._start[rows], self._room[rows] = starts, rooms


@kernel()
def _copy_rows(packed: Packed, rows: Numbers, starts: Integers) -> None:
    cells = packed.cells
    for index, row in enumerate(rows):
        old, new = packed.start[row], starts[index]
        for place in range(packed.length[row]):
            cells[new + place, 0] = cells[old + place, 0]
            cells[new + place, 1] = cells[old + place, 1]


@kernel()
def _compact(packed: Packed, room: Numbers, rows_in_order: Numbers, first_minute: int) -> int:
    cells, end = packed.cells, 0
    for row in rows_in_order:
        kept = 0
        for cell in range(packed.start[row], packed.start[row] + packed.length[row]):
            if cells[cell, 1] >= first_minute:
                cells[end + kept, 0], cells[end + kept, 1] = cells[cell, 0], cells[cell, 1]
                kept += 1
        # Never more room than before, or a row could overwrite the next one before it is read.
        room[row] = min(room[row], kept + kept // 4)
        packed.start[row], packed.length[row] = end, kept
        end += room[row]
    return end
