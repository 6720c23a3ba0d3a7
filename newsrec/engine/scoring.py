"""Recalls a personal list's candidates, and scores them."""

from collections.abc import Sequence

import numpy as np

from exposure import tiring
from newsrec.engine.lists import context_for, page_filters
from newsrec_core.arrays import NO_NUMBERS, Floats, Numbers
from newsrec_core.context import Context
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.slate import Candidates, Removal, Trace
from newsrec_core.snapshot import Snapshot
from ranking import aims, filters, steering
from ranking.features import NAMES, fill_features
from ranking.filters import Filter
from ranking.pool import pool
from ranking.weighted import weighted_scores
from recall.followed import FOLLOWED
from recall.friends import FRIENDS
from recall.group import GROUP
from recall.hot import HOT
from recall.interests import CATEGORIES, PUBLISHERS
from recall.newest import NEWEST
from recall.read_next import READ_NEXT
from recall.read_together import READ_TOGETHER
from recall.similar_text import SIMILAR_TEXT
from recall.suggested import ALS, SQL_RULE
from recall.trending import TRENDING

# An article's reason is the source that ranked it highest; of two alike, the earlier here.
# That friends liked it says more than any other, so that comes before them all.
SOURCES = (
    FRIENDS,
    FOLLOWED,
    READ_NEXT,
    CATEGORIES,
    READ_TOGETHER,
    SIMILAR_TEXT,
    PUBLISHERS,
    ALS,
    SQL_RULE,
    TRENDING,
    HOT,
    GROUP,
    NEWEST,
)
FEATURES = (*NAMES, "weighted", *(f"rank_{source.reason.source}" for source in SOURCES))

# These look only among the articles that match a list's filters, and cost little to run again.
_NARROWED = (HOT, NEWEST)
_QUOTAS = np.array([source.quota for source in SOURCES])


def score(query: Query, snapshot: Snapshot, policy: Policy) -> Trace:
    """Runs `recommend` as far as the candidates' scores, which is all that training needs."""
    context = context_for(query, snapshot, policy)
    return scored(context, page_filters(context))


def scored(context: Context, allowed: Sequence[Filter]) -> Trace:
    lists = recalled(context)
    candidates, removals = pooled(context, lists, allowed, context.query.limit)
    features, scores = ranked(context, candidates)
    if context.rules:
        scores = steering.rescored(context, candidates.articles, scores)
    return Trace(lists, removals, candidates, features, scores)


def recalled(context: Context, shared: Sequence[Numbers] | None = None) -> list[Numbers]:
    """Returns each source's list. `shared` has those of another list for the same reader."""
    disabled = context.policy.disabled_sources
    return [
        NO_NUMBERS
        if source.reason.source in disabled
        else (shared[row] if shared and source not in _NARROWED else source.recall(context))
        for row, source in enumerate(SOURCES)
    ]


def pooled(
    context: Context, lists: Sequence[Numbers], allowed: Sequence[Filter], slots: int
) -> tuple[Candidates, list[Removal]]:
    """Returns the candidates for so many slots, and what the filters removed from the lists."""
    articles = context.catalogue.known(np.concatenate(lists))
    wanted = steering.unburied(context, allowed)
    kept, removals = filters.sift(context, articles, wanted)
    if len(context.sightings.copy_sets):
        kept &= context.times_seen(articles) < tiring.WORN_OUT
    candidates = pool(articles, kept, [len(each) for each in lists], _QUOTAS * (1 + slots // 25))
    if context.query.candidates is not None:
        return candidates.only(context.query.candidates), removals
    for named in (context.updated, context.eligibility.among):
        if named is not None and len(named):
            candidates = candidates.with_more(filters.keep(context, named, wanted).tolist())
    if context.rules:
        candidates = steering.with_promoted(context, candidates, wanted)
    return candidates, removals


def ranked(context: Context, candidates: Candidates) -> tuple[Floats, Floats]:
    """Returns the candidates' features, and their scores before any editor's rule."""
    features = np.zeros((len(FEATURES), len(candidates.articles)), np.float32)
    fill_features(context, candidates.articles, features)
    features[len(NAMES)] = scores = weighted_scores(context, features)
    features[len(NAMES) + 1 :] = candidates.ranks
    if model := context.snapshot.model:
        scores = scores + model.predict(features)
    if context.policy.aim != "engagement":
        scores = scores + aims.corrections(context, candidates.articles, features)
    return features, scores
