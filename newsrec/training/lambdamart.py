"""Fits LambdaMART with LightGBM, and lays its trees out for serving."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from newsrec.base import openmp
from newsrec.training.examples import Example
from newsrec_core.arrays import Floats, Integers
from newsrec_core.forest import DEPTH, Forest

TREES = 40
_PARAMETERS = {
    "objective": "lambdarank",
    "lambdarank_norm": False,  # it would undo the weight that a like or a long read gives a click
    "label_gain": [0, 1, 2, 4, 6],
    "learning_rate": 0.25,
    "max_depth": DEPTH,
    "min_data_in_leaf": 100,
    "lambda_l2": 50,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "bin_construct_sample_cnt": 30_000,  # rows, which are plenty to place so few bins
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
    click_values = np.concatenate([example.click_values for example in examples])
    starts = np.cumsum(sizes) - sizes
    rows = lightgbm.Dataset(
        [example.features for example in examples],  # joined, they would take twice the memory
        label=_grades(click_values, starts, sizes),
        group=sizes,
        # A choice counts for as much as what came of it.
        weight=np.maximum.reduceat(np.abs(click_values), starts).repeat(sizes),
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


def _grades(click_values: Floats, starts: Integers, sizes: list[int]) -> Floats:
    """Ranks each example's click values from 0, so a dislike stands below what was passed over."""
    grades = np.zeros(len(click_values), np.float32)
    for value in np.unique(click_values):
        is_in_example = np.logical_or.reduceat(click_values == value, starts).repeat(sizes)
        grades += is_in_example & (click_values > value)
    return np.minimum(grades, 4)
