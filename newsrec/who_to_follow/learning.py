"""Trains and stores a LambdaMART model of which suggested accounts readers follow."""

import io
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np
from django.db.models import Exists, OuterRef
from pymongo.collection import Collection

from newsrec.base.config import policy
from newsrec.models import Suggestion
from newsrec.storage import mongo
from newsrec.storage.mongo import Document
from newsrec.who_to_follow.ranking import FEATURES, scores_of, table_of
from newsrec_core.forest import Forest

if TYPE_CHECKING:
    from newsrec.training.examples import Example

FEWEST_OUTCOMES = 500  # lists from which somebody was followed
MOST_ROWS = 500_000
HELD_OUT_SHARE = 0.2
POSITION_PULL = 0.5  # the chance of a follow is taken to fall as the position to this power
_PARTS = ("splits", "thresholds", "leaves")


def serving() -> Forest | None:
    """Returns the live model, or None if there is none that was trained on today's features."""
    if (found := _models().find_one({"_id": "live", "features": list(FEATURES)})) is None:
        return None
    with np.load(io.BytesIO(found["trees"])) as trees:
        return Forest(trees["splits"], trees["thresholds"], trees["leaves"])


def train(time: int) -> str:
    """Trains a model, which serves only if it beats the rules on the latest, held-out outcomes."""
    # Imported here, so that a web process doesn't load what only training needs.
    from newsrec.training.lambdamart import fit
    from newsrec.training.trainer import quality

    examples = list(_examples()) if policy().learn else []
    if len(examples) < FEWEST_OUTCOMES:
        return f"Training needs {FEWEST_OUTCOMES:,} outcomes, and has {len(examples):,}"
    split = round(len(examples) * (1 - HELD_OUT_SHARE))
    model, _ = fit(examples[:split])
    score, by_rules = quality(model, examples[split:]), quality(None, examples[split:])
    if score > by_rules:
        trees = io.BytesIO()
        np.savez_compressed(trees, **{name: getattr(model, name) for name in _PARTS})
        record = {"features": list(FEATURES), "trees": trees.getvalue(), "trained_at": time}
        _models().replace_one({"_id": "live"}, record, upsert=True)
    else:
        _models().delete_one({"_id": "live"})
    verdict = "The model ranks" if score > by_rules else "The rules rank"
    return f"{verdict}: it scores {score:.3f}, and the rules {by_rules:.3f}"


def _examples() -> Iterator["Example"]:
    """Yields an example for each list that led to a follow, oldest first."""
    from newsrec.training.examples import Example

    shown = Suggestion.objects.filter(position__gt=0)
    fruitful = shown.filter(reader=OuterRef("reader"), time=OuterRef("time"), followed_at__gt=0)
    latest = shown.filter(Exists(fruitful)).order_by("-time", "-reader", "-position")[:MOST_ROWS]
    rows = list(latest.values_list("time", "reader", "position", "features", "followed_at"))
    for (time, _), group in groupby(reversed(rows), key=lambda row: row[:2]):
        *_, positions, features, followed = zip(*group, strict=True)
        if not all(followed):
            table = table_of(features)
            offsets = scores_of(table, None) - POSITION_PULL * np.log(positions)
            yield Example(time, table.T, np.array([bool(at) for at in followed], float), offsets)


def _models() -> Collection[Document]:
    return mongo.database()["follow_rankers"]
