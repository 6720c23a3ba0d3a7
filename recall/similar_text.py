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
    catalogue = context.catalogue
    newest = catalogue.everything.as_of(context.query.time)[:NEWEST]
    return _nearest(context.reads[:LAST_READS], newest, catalogue.vectors, catalogue.neighbours)


@njit(cache=True)
def _nearest(
    reads: Numbers, newest: Numbers, vectors: NDArray[np.int8], neighbours: Numbers
) -> Numbers:
    articles = np.concatenate((newest, neighbours[reads].ravel()))
    articles = articles[articles < len(vectors)]
    products = np.zeros(len(articles), np.int32)
    for read in reads:
        if vectors[read].any():
            for index, article in enumerate(articles):
                products[index] = max(products[index], _product(vectors, read, article))
    near = np.flatnonzero(products >= MIN_PRODUCT)
    return articles[near[np.argsort(-products[near], kind="mergesort")[:LENGTH]]]


@njit(cache=True, inline="always")
def _product(vectors: NDArray[np.int8], one: int, other: int) -> np.int32:
    total = np.int32(0)
    for place in range(DIMENSIONS):
        # Numba would widen the sum to 64 bits, which the processor adds fewer of at a time.
        total = np.int32(total + vectors[one, place] * vectors[other, place])
    return total


SIMILAR_TEXT = Source(Reason("similar_text", "On a subject you read about"), 15, recall)
