"""Finds each visitor's best pages exactly, while scoring few of them.

A score is at most the product of the two vectors' lengths, and a page that few read has a short
vector. So pages are tried longest first, until none that is left can beat what has been found.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from newsrec_core.arrays import Floats, Integers

FIRST_DEPTH = 256
DEEPER = 3  # times, for the visitors who aren't settled yet


def best(
    ranker: Any, factors: Floats, allowed: Integers, vectors: Floats, read: csr_matrix, top: int
) -> tuple[Integers, Floats]:
    """Returns the best rows and scores, as [visitor, place]. `allowed` must be longest first."""
    shape = len(vectors), min(top, len(allowed))
    pages, scores = np.zeros(shape, np.int64), np.zeros(shape, np.float32)
    lengths, unsettled = np.linalg.norm(vectors, axis=1), np.arange(len(vectors))
    depth = max(FIRST_DEPTH, DEEPER * top)
    while len(unsettled) and len(allowed):
        tried = allowed[:depth]
        ranker.item_factors, ranker.user_factors = factors[tried], vectors
        places, scores[unsettled] = ranker.recommend(unsettled, read[unsettled][:, tried], shape[1])
        pages[unsettled] = tried[places]
        if depth >= len(allowed):
            break
        possible = lengths[unsettled] * np.linalg.norm(factors[allowed[depth]])
        unsettled, depth = unsettled[scores[unsettled, -1] < possible], depth * DEEPER
    return pages, scores
