"""Shrinks a sparse vector to a small dense one that keeps its cosines, roughly."""

import numpy as np
from numpy.typing import NDArray

from newsrec.text.language.hashing import scramble
from newsrec_core.arrays import Floats, Numbers
from newsrec_core.article import DIMENSIONS, VECTOR_SCALE

_SEEDS = scramble(np.arange(1, DIMENSIONS // 64 + 1, dtype=np.uint64))


def project(terms: Numbers, weights: Floats) -> NDArray[np.int8]:
    """Returns a vector of length VECTOR_SCALE, or zeros for no terms.

    A term's direction is the bits of its hash. Nothing is fitted, so vectors made on different
    days, or by different processes, can be compared.
    """
    hashes = scramble(terms.astype(np.uint64)[:, None] ^ _SEEDS).astype("<u8")
    signs = np.unpackbits(hashes.view(np.uint8), axis=1).astype(np.float32) * 2 - 1
    vector = weights @ signs
    return np.asarray(np.rint(VECTOR_SCALE * vector / (np.linalg.norm(vector) or 1)), np.int8)
