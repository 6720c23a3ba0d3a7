"""Orders candidates: by rules, which a model corrects once there is one."""

from collections.abc import Sequence
from math import log1p

import numpy as np

from newsrec.who_to_follow.candidates import Candidate
from newsrec.who_to_follow.query import SuggestionQuery
from newsrec_core.arrays import Floats
from newsrec_core.forest import Forest

# A contact counts as much as one friend's follow, and a triangle less than a second friend's.
WEIGHTS = {
    "strength": 1,
    "triangle": 0.35,
    "contact": 0.7,
    "similar": 0.1,
    "popular": 0.2,
    "followers": 0.001,
    "paths": 0,
    "byline": 0,
    "named": 0,
    "reader_follows": 0,
}
FEATURES = tuple(WEIGHTS)
_RULES = np.array(list(WEIGHTS.values()))


def features_of(candidate: Candidate, query: SuggestionQuery) -> dict[str, float]:
    account, places = candidate.account, candidate.places
    return {
        "strength": log1p(candidate.strength),
        "triangle": float(candidate.source == "triangles"),
        "contact": float("contacts" in places),
        "similar": 1 / places["similar"] if "similar" in places else 0,
        "popular": 1 - places["popular"] / 1000 if "popular" in places else 0,
        "followers": 0 if "popular" in places else log1p(account.followers),
        "paths": len(candidate.context),
        "byline": float(account.byline is not None),
        "named": float(bool(account.name)),
        "reader_follows": len(query.friends),
    }


def table_of(features: Sequence[dict[str, float]]) -> Floats:
    """Returns the features as a matrix, indexed [feature, candidate]."""
    return np.array([[each.get(name, 0) for each in features] for name in FEATURES], np.float32)


def scores_of(table: Floats, model: Forest | None) -> Floats:
    by_rules = _RULES @ table
    return np.asarray(by_rules + model.predict(table) if model else by_rules)
