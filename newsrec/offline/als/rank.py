"""Chooses how many factors, and how much regularisation, a site's dwell times call for.

With more factors than patterns, ALS learns by heart which pages each visitor didn't open, and
then has nothing to say about them. A site of a hundred pages may have just three or four.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import svds

from newsrec_core.arrays import Floats

FEWEST = 2


def factor_count(confidences: csr_matrix, most: int) -> int:
    """Counts the singular values that stand above those of the same stays, shuffled."""
    random = np.random.default_rng(0)
    real = _levelled(confidences)
    order = random.permutation(real.nnz)
    shuffled = csr_matrix((real.data[order], real.indices[order], real.indptr), real.shape)
    # The first of either stands only for how much each page is read.
    chance = _singular_values(shuffled, FEWEST, random)[-1]
    return min(most, max(FEWEST, int((_singular_values(real, most, random) > chance).sum())))


def noise(confidences: csr_matrix) -> float:
    """Estimates the largest singular value of a random matrix of this shape and variance."""
    cells, values = np.prod(confidences.shape, dtype=float), confidences.data.astype(float)
    variance = np.square(values).sum() / cells - (values.sum() / cells) ** 2
    return max(0.01, float(np.sqrt(max(variance, 0)) * np.sqrt(confidences.shape).sum()))


def _levelled(matrix: csr_matrix) -> csr_matrix:
    """Scales each column to length 1, so that a popular page is no pattern by itself."""
    lengths = np.sqrt(np.bincount(matrix.indices, np.square(matrix.data), matrix.shape[1]))
    data = (matrix.data / lengths[matrix.indices]).astype(np.float32)
    return csr_matrix((data, matrix.indices, matrix.indptr), matrix.shape)


def _singular_values(matrix: csr_matrix, count: int, random: np.random.Generator) -> Floats:
    """Returns the `count` largest singular values, descending."""
    size = min(matrix.shape)
    if size <= count + 1:
        return np.linalg.svd(matrix.toarray(), compute_uv=False)[:count]
    values: Any = svds(matrix, count, tol=1e-3, return_singular_vectors=False, rng=random)
    return np.sort(values)[::-1]
