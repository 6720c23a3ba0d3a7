"""Explains why an article is on a reader's next page, or isn't, from the engine's trace."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from newsrec import engine
from newsrec_core.arrays import numbers
from newsrec_core.context import Context
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.rule import Rule
from newsrec_core.slate import Slate, Trace
from newsrec_core.snapshot import Snapshot
from ranking.filters import sift
from ranking.steering import RESERVED_REASONS

Stage: TypeAlias = Literal["filter", "recall", "rank", "rerank"]

# By a filter's own name for what it removed; the most final first.
_REMOVALS = {
    "withdrawn": "It has been withdrawn.",
    "unpublished": "It isn't published yet.",
    "expired": "It has expired.",
    "ruled out": "An editor's rule excludes it: {exclude}.",
    "held back": "An experiment holds it, or its author, back from everyone.",
    "sponsored": "It is sponsored, and neither the page nor a rule asks for it.",
    "disliked": "The reader has disliked it, or a copy of it.",
    "read": "The reader has already read it, or a copy of it.",
    "turned off": "The reader has turned off its section, its publisher or its author.",
    "served": "The reader has already been served it, or a copy of it.",
    "foreign": "It isn't in a language that the reader has read, chosen or asked in.",
    "too old": "It is older than the page asked for.",
    "excluded": "The page asked to leave it out.",
}


class Recall(NamedTuple):
    source: str
    place: int  # in that source's list, from 1
    taken: bool  # within the source's quota of articles that passed the filters


class Rival(NamedTuple):
    """The last article that got in on its score."""

    article: int
    score: float
    reserved: bool  # only if every article on the page has a reserved slot


@dataclass(frozen=True)
class Explanation:
    slate: Slate
    sources: list[Recall]
    rules: list[Rule]  # that cover the article on this page
    score: float | None = None  # the logarithm of its chance of a click, give or take a constant
    rival: Rival | None = None
    features: dict[str, tuple[float, float]] = field(default_factory=dict)  # its, and the rival's
    position: int | None = None
    stage: Stage | None = None  # that dropped it
    cause: str = "shown"  # the same for the same kind of reason
    reason: str = ""
    modules: tuple[str, ...] = ()  # the one that each position is in, if the page is a layout

    @property
    def shown(self) -> bool:
        return self.position is not None


def explain(article: int, query: Query, snapshot: Snapshot, policy: Policy) -> Explanation:
    slate, trace = engine.recommend(query, snapshot, policy)
    if article not in snapshot.catalogue.articles:
        reason = "It has only just arrived, and reaches the pages within two seconds."
        return Explanation(slate, [], [], stage="recall", cause="just arrived", reason=reason)
    context = engine.context_for(query, snapshot, policy)
    rules = [rule for rule in context.rules if rule.is_about(context.catalogue.articles[article])]
    found = _with_scores(Explanation(slate, _sources(article, trace), rules), article, trace)
    if article in slate.articles:
        position = slate.articles.index(article) + 1
        label = slate.picks[position - 1].reason.about(context.catalogue.articles[article])
        return replace(found, position=position, reason=f"It is at position {position}: “{label}”.")
    stage, cause, reason = _dropped(article, found, context)
    return replace(found, stage=stage, cause=cause, reason=reason)


def _sources(article: int, trace: Trace) -> list[Recall]:
    [column] = trace.candidates.columns_of(numbers([article]))
    return [
        Recall(
            source.reason.source,
            int(places[0]) + 1,
            column >= 0 and bool(trace.candidates.ranks[row, column]),
        )
        for row, (source, recalled) in enumerate(zip(engine.SOURCES, trace.lists, strict=True))
        if len(places := np.flatnonzero(recalled == article))
    ]


def _with_scores(found: Explanation, article: int, trace: Trace) -> Explanation:
    [own] = trace.candidates.columns_of(numbers([article]))
    if own < 0:
        return found
    found = replace(found, score=float(trace.scores[own]))
    others = [
        p.article
        for p in found.slate.picks
        if p.article != article and p.reason not in RESERVED_REASONS
    ]
    # A reader's likes may reserve every slot, and then the weakest of those is the rival.
    rivals = [each for each in others if each not in trace.reserved] or others
    columns = [column for column in trace.candidates.columns_of(numbers(rivals)) if column >= 0]
    if not columns:
        return found
    last = min(columns, key=lambda column: trace.scores[column])
    values = map(tuple, trace.features[:, [own, last]].tolist())
    rival = int(trace.candidates.articles[last])
    return replace(
        found,
        rival=Rival(rival, float(trace.scores[last]), rival in trace.reserved),
        features=dict(zip(engine.FEATURES, values, strict=True)),
    )


def _dropped(article: int, found: Explanation, context: Context) -> tuple[Stage, str, str]:
    # The trace has the filters' verdicts only on what was recalled, so they are asked again.
    _, removals = sift(context, numbers([article]), engine.page_filters(context))
    if causes := [removal.reason for removal in removals if removal.removed[0]]:
        cause = next((known for known in _REMOVALS if known in causes), causes[0])
        words = _REMOVALS.get(cause, f"The page asked for {cause}.")
        return "filter", cause, words.replace("{exclude}", _names(found.rules, "exclude"))
    if any(rule.action == "bury" and not rule.factor for rule in found.rules):
        names = _names(found.rules, "bury")
        return "rank", "buried", f"An editor's rule buries it below all other articles: {names}."
    if found.score is None and not found.sources:
        return (
            "recall",
            "not recalled",
            "No source recalled it for this reader, so it wasn't ranked.",
        )
    if found.score is None:
        best = min(each.place for each in found.sources)
        words = f"It was recalled, but too far down to be ranked: at best in place {best}."
        return "recall", "recalled too low", words
    return _outranked(article, found.score, found, context)


def _outranked(
    article: int, score: float, found: Explanation, context: Context
) -> tuple[Stage, str, str]:
    catalogue = context.catalogue
    if copies := [
        n for n in found.slate.articles if catalogue.copy_set[n] == catalogue.copy_set[article]
    ]:
        words = f"A copy of it is on the page instead: {catalogue.articles[copies[0]].id}."
        return "rerank", "copy", words
    if found.rival is None:
        return "rerank", "no room", "Editors' picks take every place on the page."
    if score <= found.rival.score:
        rival = catalogue.articles[found.rival.article].id
        theirs = found.rival.score
        words = f"It scored {score:.2f}, and the last article that got in ({rival}) {theirs:.2f}."
        odds = math.exp(min(found.rival.score - score, 20))
        gap = f" That one is taken to be {odds:,.1f} times as likely to be read."
        if (aim := context.policy.aim) in ("time", "subscriptions"):
            gap = f" That one is taken to be worth {odds:,.1f} times as much to the aim of {aim}."
        return "rank", "outscored", words + (gap if odds >= 1.05 else "")
    if context.turned("down", numbers([article]))[0]:
        return "rerank", "turned down", "It scored enough, but the reader has turned its kind down."
    return "rerank", "gave way", f"It scored enough, but {_in_its_way(article, found, context)}."


def _in_its_way(article: int, found: Explanation, context: Context) -> str:
    """Says what let a weaker article in first: a reserved slot, or the need for variety."""
    if found.rival and found.rival.reserved:
        return "every place is kept for picks, trends, the reader's likes or group, or new articles"
    catalogue = context.catalogue
    for other in found.slate.articles:
        if catalogue.story[other] == catalogue.story[article] != 0:
            return f"another piece on its story is on the page: {catalogue.articles[other].id}"
    run = context.policy.longest_run
    return f"gave way for variety: no more than {run} of a section or publisher stand in a row"


def _names(rules: list[Rule], action: str) -> str:
    return ", ".join(f"“{rule.name}”" for rule in rules if rule.action == action)
