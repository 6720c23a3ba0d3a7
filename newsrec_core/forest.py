"""A trained model, as arrays. Serving it needs no machine-learning library."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from newsrec_core.arrays import Floats, Numbers

DEPTH = 6


@dataclass(frozen=True)
class Forest:
    """Complete binary trees in heap order, so that walking one takes no branch."""

    splits: Numbers  # [tree, inner node]: a row of the feature table
    thresholds: Floats  # [tree, inner node]: a larger value goes right
    leaves: Floats  # [tree, leaf]
    seen_until: int = 0  # the time of the last click that it learned from
    version: int = 0

    @classmethod
    def blank(cls, trees: int) -> "Forest":
        inner = 2**DEPTH - 1
        return cls(
            splits=np.zeros((trees, inner), np.int32),
            thresholds=np.zeros((trees, inner)),
            leaves=np.zeros((trees, inner + 1)),
        )

    def predict(self, features: Floats) -> Floats:
        """From features as [feature, article]."""
        return _predict(self.splits, self.thresholds, self.leaves, features)


@njit(cache=True)
def _predict(splits: Numbers, thresholds: Floats, leaves: Floats, features: Floats) -> Floats:
    articles = features.shape[1]
    scores = np.zeros(articles)
    nodes = np.empty(articles, np.uint32)  # unsigned, which spares a test for negative indexes
    for tree in range(len(splits)):
        split, threshold, leaf = splits[tree], thresholds[tree], leaves[tree]
        nodes[:] = 0
        for _ in range(DEPTH):
            for article in range(articles):
                node = nodes[article]
                right = features[np.uint32(split[node]), article] > threshold[node]
                nodes[article] = 2 * node + 1 + right
        for article in range(articles):
            scores[article] += leaf[np.uint32(nodes[article] - len(split))]
    return scores
