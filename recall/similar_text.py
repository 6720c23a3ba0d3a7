"""Articles whose text is near that of the reader's last few reads. It needs no clicks on them."""

import numpy as np
from numpy.typing import NDArray

from newsrec_core.arrays import Numbers
from newsrec_core.article import DIMENSIONS, NEIGHBOURS, VECTOR_SCALE
from newsrec_core.context import Context
from newsrec_core.kernel import kernel
from newsrec_core.slate import Reason
from newsrec_core.source import Source

LAST_READS = 3
# A read's neighbours were found when it arrived, so the newest articles are compared with it too.
NEWEST = 400
# The cosines of unrelated texts scatter around zero by about 0.09.
MIN_PRODUCT = round(0.3 * VECTOR_SCALE**2)
LENGTH = 50


def recall(context: Context) -> Numbers:
    catalogue, reads = context.catalogue, context.reads[:LAST_READS]
    newest = catalogue.everything.as_of(context.query.time)[:NEWEST]
    return _nearest(reads, newest, catalogue.neighbours, catalogue.vectors)


@kernel()
def _nearest(
    reads: Numbers, newest: Numbers, neighbours: Numbers, vectors: NDArray[np.int8]
) -> Numbers:
    """Returns the articles nearest by text to any of the reads, best first."""
    nearest, best, count = np.empty(LENGTH + 1, np.int32), np.empty(LENGTH + 1, np.int32), 0
    for index in range(len(newest) + len(reads) * NEIGHBOURS if len(reads) else 0):
        row, column = divmod(index - len(newest), NEIGHBOURS)
        article = newest[index] if row < 0 else neighbours[reads[row], column]
        product = np.int32(0)
        for read in reads:
            product = max(product, _product(vectors, read, article * (article < len(vectors))))
        if product >= MIN_PRODUCT:
            place, count = count, min(count + 1, LENGTH)
            while place and best[place - 1] < product:
                nearest[place], best[place], place = nearest[place - 1], best[place - 1], place - 1
            nearest[place], best[place] = article, product
    return nearest[:count]


@kernel(inline="always")
def _product(vectors: NDArray[np.int8], one: int, other: int) -> np.int32:
    total = np.int32(0)
    for place in range(DIMENSIONS):
        # Numba would widen the sum to 64 bits, which the processor adds fewer of at a time.
        total = np.int32(total + vectors[one, place] * vectors[other, place])
    return total


SIMILAR_TEXT = Source(Reason("similar_text", "On a subject you read about"), 15, recall)
