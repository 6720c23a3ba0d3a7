"""Fits LambdaMART with LightGBM, and lays its trees out for serving."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from newsrec.base import openmp
from newsrec.training.examples import Example
from newsrec_core.arrays import Floats
from newsrec_core.forest import DEPTH, Forest

TREES = 100
_PARAMETERS = {
    "objective": "lambdarank",
    "lambdarank_norm": False,  # it would undo the weight that a like or a long read gives a click
    "label_gain": [0, 1, 2, 4, 6],
    "learning_rate": 0.1,
    "max_depth": DEPTH,
    "min_data_in_leaf": 100,
    "lambda_l2": 50,
    "feature_fraction": 0.3,
    "max_bin": 63,
    # One thread, so that every machine grows the same trees and pages keep the other cores.
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 0,
    "verbose": -1,
}


def fit(examples: Sequence[Example]) -> tuple[Forest, Floats]:
    """Returns a model fitted to the examples, and each feature's share of its gain."""
    openmp.load()
    import lightgbm

    sizes = [len(example.click_values) for example in examples]
    rows = lightgbm.Dataset(
        [example.features for example in examples],  # joined, they would take twice the memory
        label=np.concatenate([_grades(example.click_values) for example in examples]),
        group=sizes,
        # A choice counts for as much as what came of it.
        weight=np.repeat([np.abs(example.click_values).max() for example in examples], sizes),
        init_score=np.concatenate([example.offsets for example in examples]),
    )
    leaves = int(np.clip(len(examples) // 400, 8, 48))
    booster = lightgbm.train({**_PARAMETERS, "num_leaves": leaves}, rows, TREES)
    gains = booster.feature_importance("gain")
    return as_forest(booster.dump_model()), gains / (gains.sum() or 1)


def as_forest(dump: dict[str, Any]) -> Forest:
    forest = Forest.blank(len(dump["tree_info"]))
    inner = forest.splits.shape[1]

    def lay_out(node: dict[str, Any], tree: int, place: int) -> None:
        if place >= inner:
            forest.leaves[tree, place - inner] = node["leaf_value"]
            return
        # A leaf above the last level is repeated under itself, so either way leads to it.
        forest.splits[tree, place] = node.get("split_feature", 0)
        forest.thresholds[tree, place] = node.get("threshold", 0)
        lay_out(node.get("left_child", node), tree, 2 * place + 1)
        lay_out(node.get("right_child", node), tree, 2 * place + 2)

    for tree, info in enumerate(dump["tree_info"]):
        lay_out(info["tree_structure"], tree, 0)
    return forest


def _grades(click_values: Floats) -> Floats:
    """Ranks the click values from 0, so that a dislike stands below what was passed over."""
    return np.minimum(np.unique(click_values, return_inverse=True)[1], 4).astype(np.float32)
