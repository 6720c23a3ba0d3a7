"""Articles whose text is near that of the reader's last few reads. It needs no clicks on them."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from newsrec_core.arrays import Numbers
from newsrec_core.article import DIMENSIONS, VECTOR_SCALE
from newsrec_core.context import Context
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
    articles = catalogue.known(np.concatenate((newest, *catalogue.neighbours[reads])))
    products = _best_products(reads, articles, catalogue.vectors)
    near = (products >= MIN_PRODUCT).nonzero()[0]
    return articles[near[(-products[near]).argsort(kind="stable")[:LENGTH]]]


@njit(cache=True)
def _best_products(reads: Numbers, articles: Numbers, vectors: NDArray[np.int8]) -> Numbers:
    products = np.zeros(len(articles), np.int32)
    for read in reads:
        if _product(vectors, read, read):
            for index, article in enumerate(articles):
                products[index] = max(products[index], _product(vectors, read, article))
    return products


@njit(cache=True, inline="always")
def _product(vectors: NDArray[np.int8], one: int, other: int) -> np.int32:
    total = np.int32(0)
    for place in range(DIMENSIONS):
        # Numba would widen the sum to 64 bits, which the processor adds fewer of at a time.
        total = np.int32(total + vectors[one, place] * vectors[other, place])
    return total


SIMILAR_TEXT = Source(Reason("similar_text", "On a subject you read about"), 15, recall)
