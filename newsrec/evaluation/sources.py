"""Measures what each recall source adds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsrec.engine import SOURCES
from newsrec.evaluation.predictions import TOP, Prediction


@dataclass(frozen=True)
class Contribution:
    source: str
    found: float  # the share of clicked articles that it recalled
    alone: float  # that no other source did
    mrr_lost: float  # the share of our MRR that goes when its own candidates are taken away


def contributions(predictions: Sequence[Prediction]) -> tuple[float, list[Contribution]]:
    """Returns the share of clicked articles that any source recalled, and each source's part."""
    recalled = np.array([prediction.recalled_by for prediction in predictions])
    alone = recalled & (recalled.sum(axis=1, keepdims=True) == 1)
    ranks = np.array([prediction.ranks_without for prediction in predictions])
    *without, whole = np.where((ranks > 0) & (ranks <= TOP), 1 / ranks.clip(1), 0).sum(axis=0)
    columns = zip(SOURCES, recalled.mean(axis=0), alone.mean(axis=0), without, strict=True)
    parts = [
        Contribution(source.reason.source, found, only, (whole - left) / (whole or 1))
        for source, found, only, left in columns
    ]
    return float(recalled.any(axis=1).mean()), sorted(parts, key=lambda part: -part.found)
