"""Wires the sources, the check, the last filter and the ranker."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from pymongo.errors import PyMongoError

from newsrec.who_to_follow import learning, ranking
from newsrec.who_to_follow.candidates import Candidate, checked
from newsrec.who_to_follow.filters import filtered
from newsrec.who_to_follow.graph import store
from newsrec.who_to_follow.query import SuggestionQuery
from newsrec.who_to_follow.sources import contacts, popular, similar, triangles, two_hops
from newsrec_core.forest import Forest

Sources = Mapping[str, Callable[[SuggestionQuery], list[int]]]

SOURCES: Sources = {
    "two_hops": two_hops.propose,
    "triangles": triangles.propose,
    "similar": similar.propose,
    "contacts": contacts.propose,
}
FOR_NEWCOMERS: Sources = {**SOURCES, "popular": popular.propose}


class Ranked(NamedTuple):
    candidate: Candidate
    features: dict[str, float]
    score: float


def suggest(query: SuggestionQuery, limit: int) -> list[Ranked]:
    try:
        return _ranked(query, _candidates(query, limit), learning.serving())[:limit]
    except PyMongoError:  # SQL alone can answer, if more slowly
        query = replace(query, without_night=True)
        return _ranked(query, _candidates(query, limit), None)[:limit]


def _candidates(query: SuggestionQuery, wanted: int) -> list[Candidate]:
    if query.is_newcomer:
        return _found(query, FOR_NEWCOMERS)
    found = _found(query, SOURCES)
    listed = set(query.shortlist)
    left = sum(bool(each.context) and each.account.number in listed for each in found)
    if len(listed) == store.TWO_HOPS.width and left < wanted:
        # The nightly shortlist was cut off, and unfollows, blocks and dismissals have used it up.
        found = _found(replace(query, walks_all=True), SOURCES)
    return found


def _found(query: SuggestionQuery, sources: Sources) -> list[Candidate]:
    proposals = {name: propose(query) for name, propose in sources.items()}
    return filtered(query, checked(query, proposals))


def _ranked(
    query: SuggestionQuery, candidates: list[Candidate], model: Forest | None
) -> list[Ranked]:
    features = [ranking.features_of(candidate, query) for candidate in candidates]
    scores = ranking.scores_of(ranking.table_of(features), model).tolist()
    ranked = map(Ranked, candidates, features, scores)
    return sorted(ranked, key=lambda each: (-each.score, each.candidate.account.id))
