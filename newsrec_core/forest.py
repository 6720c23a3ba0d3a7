"""Trained trees, as arrays. Serving them needs no machine-learning library."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.kernel import kernel

DEPTH = 6  # two strides of three levels


@dataclass(frozen=True)
class Forest:
    """A boosted model's trees, as complete binary trees in heap order."""

    splits: Numbers  # [tree, inner node]: a row of the feature table
    thresholds: Floats  # [tree, inner node]: a larger value goes right
    leaves: Floats  # [tree, leaf]

    @classmethod
    def blank(cls, trees: int) -> "Forest":
        inner = 2**DEPTH - 1
        return cls(
            splits=np.zeros((trees, inner), np.int32),
            thresholds=np.zeros((trees, inner)),
            leaves=np.zeros((trees, inner + 1)),
        )

    def predict(self, features: Floats) -> Floats:
        """Returns each article's score, from features given as [feature, article]."""
        table = np.ascontiguousarray(features, np.float32)
        return _predict(self.splits, self._narrow_thresholds, self.leaves, table)

    @cached_property
    def _narrow_thresholds(self) -> Floats:
        """The thresholds rounded down to 32 bits, which sends each feature the same way."""
        narrow = self.thresholds.clip(-1e38, 1e38).astype(np.float32)
        return np.where(narrow > self.thresholds, np.nextafter(narrow, np.float32(-np.inf)), narrow)


@kernel()
def _predict(splits: Numbers, thresholds: Floats, leaves: Floats, features: Floats) -> Floats:
    scores = np.zeros(features.shape[1])
    places = np.empty(len(scores), np.int32)
    for tree in range(len(splits)):
        nodes = splits[tree], thresholds[tree]
        places[:] = 0
        _stride(nodes, 0, features, places)
        reached = np.int32(0)
        for article in range(len(places)):
            reached = np.int32(reached | 1 << places[article])
        for root in range(7, 15):  # the fourth level
            if reached >> root & 1:
                _stride(nodes, root, features, places)
        for article in range(len(places)):
            # Unsigned, here and below, which spares a test for negative indexes.
            scores[article] += leaves[tree, np.uint32(places[article] - splits.shape[1])]
    return scores


@kernel(inline="always")
def _stride(nodes: tuple[Numbers, Floats], root: int, features: Floats, places: Numbers) -> None:
    """Moves the articles that are at `root` three levels down.

    It tries all seven nodes on every article, since a processor does that for many at a time.
    """
    top, left, right = _node(nodes, root), _node(nodes, 2 * root + 1), _node(nodes, 2 * root + 2)
    far_left, near_left = _node(nodes, 4 * root + 3), _node(nodes, 4 * root + 4)
    near_right, far_right = _node(nodes, 4 * root + 5), _node(nodes, 4 * root + 6)
    for article in range(len(places)):
        first = _turn(top, features, article)
        if_left, if_right = _turn(left, features, article), _turn(right, features, article)
        third = _either(
            first,
            _either(
                if_left, _turn(far_left, features, article), _turn(near_left, features, article)
            ),
            _either(
                if_right, _turn(near_right, features, article), _turn(far_right, features, article)
            ),
        )
        below = np.int32(8 * root + 7 + 4 * first + 2 * _either(first, if_left, if_right) + third)
        places[article] = below if places[article] == np.int32(root) else places[article]


@kernel(inline="always")
def _node(nodes: tuple[Numbers, Floats], place: int) -> tuple[np.uint32, float]:
    return np.uint32(nodes[0][place]), nodes[1][place]


@kernel(inline="always")
def _turn(node: tuple[np.uint32, float], features: Floats, article: int) -> Any:
    """Returns whether the article goes right."""
    return features[node[0], article] > node[1]


@kernel(inline="always")
def _either(right: Any, if_left: Any, if_right: Any) -> Any:
    return (right & if_right) | (~right & if_left)
