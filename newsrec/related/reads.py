"""Kernels that keep the two sides of the co-visitation index, and popularity, in step."""

import numpy as np

from newsrec.related.rows import Packed
from newsrec_core.arrays import Mask, Numbers
from newsrec_core.kernel import kernel

# A reader of more articles than this, within the window, is taken for a crawler: its row stops
# one past the limit, and it counts for nothing.
MAX_READS = 500


@kernel()
def insert_reads(
    articles_of: Packed,
    readers_of: Packed,
    popularity: Numbers,
    readers: Numbers,
    articles: Numbers,
    minutes: Numbers,
) -> tuple[Mask, int]:
    """Adds reads. Returns which were new, and by how many the readers who count grew."""
    counted = np.zeros(len(readers), np.bool_)
    newcomers = 0
    for index, reader in enumerate(readers):
        article, size = articles[index], articles_of.length[reader]
        if size > MAX_READS or article in row_values(articles_of, reader):
            continue
        counted[index] = True
        _append(articles_of, reader, article, minutes[index])
        _append(readers_of, article, reader, minutes[index])
        popularity[article] += 1
        newcomers += size == 0
        if size == MAX_READS:
            popularity[row_values(articles_of, reader)] -= 1
            newcomers -= 1
    return counted, newcomers


@kernel()
def count_readers(articles_of: Packed, popularity: Numbers) -> int:
    """Fills in each article's popularity afresh. Returns how many readers count."""
    popularity[:] = 0
    readers = 0
    for reader, size in enumerate(articles_of.length):
        if 0 < size <= MAX_READS:
            readers += 1
            for article in row_values(articles_of, reader):
                popularity[article] += 1
    return readers


@kernel()
def read_by(articles_of: Packed, readers: Numbers, articles: int) -> Mask:
    found = np.zeros(articles, np.bool_)
    visited = np.zeros(len(articles_of.length), np.bool_)
    visited[readers] = True
    for reader in np.flatnonzero(visited):
        for article in row_values(articles_of, int(reader)):
            found[article] = True
    return found


@kernel(inline="always")
def row_values(rows: Packed, row: int) -> Numbers:
    return rows.cells[rows.start[row] : rows.start[row] + rows.length[row], 0]


@kernel(inline="always")
def _append(rows: Packed, row: int, value: int, minute: int) -> None:
    cell = rows.start[row] + rows.length[row]
    rows.cells[cell, 0], rows.cells[cell, 1] = value, minute
    rows.length[row] += 1
