"""Pools the sources' lists into one set of candidates."""

import numpy as np

from newsrec_core.arrays import Integers, Mask, Numbers
from newsrec_core.int_set import VACANT, cell_of, int_set_for
from newsrec_core.kernel import kernel
from newsrec_core.slate import Candidates


def pool(recalled: Numbers, kept: Mask, lengths: list[int], quotas: Integers) -> Candidates:
    """Takes each source's first `quota` kept articles. `recalled` is their lists end to end."""
    return Candidates(*_pool(recalled, kept, np.array(lengths), quotas))


@kernel()
def _pool(
    recalled: Numbers, kept: Mask, lengths: Integers, quotas: Integers
) -> tuple[Numbers, Numbers]:
    articles = np.zeros(quotas.sum(), np.int32)
    ranks = np.zeros((len(quotas), len(articles)), np.int32)
    cells = int_set_for(len(articles))
    columns, start, found = np.empty_like(cells), 0, 0
    for source, length in enumerate(lengths):
        rank = 0
        for index in range(start, start + length):
            if rank == quotas[source]:
                break
            if kept[index]:
                cell = cell_of(cells, recalled[index])
                if cells[cell] == VACANT:
                    cells[cell], columns[cell], found = recalled[index], found, found + 1
                column = columns[cell]
                if not ranks[source, column]:
                    rank += 1
                    articles[column], ranks[source, column] = recalled[index], rank
        start += length
    return articles[:found], ranks[:, :found].copy()
