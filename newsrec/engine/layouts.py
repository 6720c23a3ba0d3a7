"""A layout: all of a page's modules, filled in order, with no article or copy twice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from exposure import tiring
from newsrec.engine.hot import hot_picks
from newsrec.engine.joint_scoring import scored_together, still_open
from newsrec.engine.lists import FILTERS, Fill, by_date, context_for, finished, in_force, newest
from newsrec.engine.personal import personal_picks, picks_from
from newsrec.engine.related import beside, related_picks
from newsrec_core.arrays import NO_NUMBERS, Numbers, numbers
from newsrec_core.article import Article
from newsrec_core.context import Context
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.rule import Rule
from newsrec_core.slate import Pick, Slate, Trace
from newsrec_core.snapshot import Snapshot
from ranking import filters, steering
from ranking.filters import Filter
from ranking.marks import MARKS
from ranking.rerank import shortlist_of
from recall.newest import NEWEST

ModuleList: TypeAlias = Literal["recommended", "hot", "latest", "related"]

_ALLOWED = (*FILTERS, filters.foreign)


@dataclass(frozen=True, slots=True)
class Module:
    name: str
    list_name: ModuleList = "recommended"
    # The fields of the layout's query that it has its own values for, such as the limit.
    options: Mapping[str, Any] = field(default_factory=dict)
    article: Article | None = None  # the one that a related list is for; without it, that is empty
    related: Numbers = field(default_factory=numbers)  # that article's stored list


class _Planned(NamedTuple):
    module: Module
    context: Context
    trace: Trace | None  # a personal module's scored candidates


def layout(
    modules: Sequence[Module], query: Query, snapshot: Snapshot, policy: Policy
) -> list[Slate]:
    """Returns each module's slate. The reader is summed up, and the candidates scored, only once.

    Servings count for nothing here: an article tires by being seen, and goes by being read.
    """
    sightings, acts = tiring.sightings_in(query.reader.acts, snapshot.catalogue, query.time)
    if acts is not query.reader.acts or len(query.reader.served):
        reader = replace(query.reader, acts=acts, served=query.reader.served[:0])
        query = replace(query, reader=reader)
    shared = context_for(query, snapshot, policy)
    planned = _planned(modules, shared._replace(sightings=sightings))
    slates: list[Slate] = []
    shown: list[Pick] = []
    lasts = [NO_NUMBERS, *map(_last_choices, planned[1:])]
    subjects = numbers(module.article.number for module in modules if module.article)
    for place, (module, context, trace) in enumerate(planned):
        context = _without_spent_pins(context, shown)
        taken = [numbers(pick.article for pick in shown)]
        taken += (_pinned_only_in(later.context, context) for later in planned[place + 1 :])
        if context.query.among is None:
            taken += (*lasts[place + 1 :], _unpinned(context, subjects))
        picks = _filled(_Planned(module, context, trace), np.concatenate(taken))
        slates.append(Slate(picks))
        shown += picks
    return slates


def _context_of(module: Module, shared: Context) -> Context:
    query = replace(shared.query, module=module.name, **module.options)
    if module.article:
        query = beside(module.article, query)
    rules = in_force(query, shared.policy, module.list_name) if shared.policy.rules else ()
    return shared.for_list(query, rules)


def _planned(modules: Sequence[Module], shared: Context) -> list[_Planned]:
    contexts = [_context_of(module, shared) for module in modules]
    personal = [c for m, c in zip(modules, contexts, strict=True) if m.list_name == "recommended"]
    traces = iter(scored_together(shared, personal, _ALLOWED) if personal else ())
    return [
        _Planned(module, context, next(traces) if module.list_name == "recommended" else None)
        for module, context in zip(modules, contexts, strict=True)
    ]


def _filled(planned: _Planned, taken: Numbers) -> tuple[Pick, ...]:
    module, context, trace = planned
    elsewhere = [filters.any_of(taken, "in another module")] if len(taken) else []
    allowed = (*_ALLOWED, *elsewhere)
    if trace:
        picks = picks_from(context, allowed, still_open(context, trace, elsewhere))
        return finished(context, allowed, picks, personal_picks)
    fill: Fill = _latest_picks if module.list_name == "latest" else hot_picks
    if module.list_name == "related":
        if module.article is None:
            return ()
        fill = partial(related_picks, module.article, module.related)
    return finished(context, allowed, fill(context, allowed), fill)


def _latest_picks(context: Context, allowed: Sequence[Filter]) -> tuple[Pick, ...]:
    """Returns the newest articles. Their order is the list's whole point, so none tires."""
    limit = context.query.limit
    page = shortlist_of(context, newest(context, steering.unburied(context, allowed)), limit)
    picks = tuple(Pick(article, NEWEST.reason) for article in page[:limit].tolist())
    return steering.steered(context, picks, allowed, by_date(context)) if context.rules else picks


def _last_choices(planned: _Planned) -> Numbers:
    """Returns the weakest of an editor's own list that would still fill its module.

    Earlier modules leave these alone, so they may take the list's best but never empty it.
    """
    context = planned.context
    if not context.query.among:
        return NO_NUMBERS
    whole = context._replace(query=replace(context.query, limit=len(context.query.among)))
    picks = _filled(planned._replace(context=whole), NO_NUMBERS)
    return numbers(pick.article for pick in picks[-context.query.limit :])


def _pinned_only_in(later: Context, context: Context) -> Numbers:
    """Returns what is pinned in a later module and not in this one, which must leave it there."""
    pins = [rule for rule in later.rules_to("pin") if rule not in context.rules]
    if not pins:
        return NO_NUMBERS
    named = np.concatenate([later.catalogue.named_by(rule) for rule in pins])
    return filters.keep(later, named, _ALLOWED)


def _unpinned(context: Context, subjects: Numbers) -> Numbers:
    """Returns the articles that related lists are for, but those that this module has pinned.

    The page shows such an article already, unless an editor has made it the lead.
    """
    for rule in context.rules_to("pin") if len(subjects) else ():
        subjects = np.setdiff1d(subjects, context.catalogue.named_by(rule))
    return subjects


def _without_spent_pins(context: Context, shown: Sequence[Pick]) -> Context:
    """Drops the rules that have had their one slot on this page, unless they name their modules.

    A pin for a label, or a must-know story, would otherwise take one in every module.
    """
    if not context.rules or not shown:
        return context
    placed = numbers(p.article for p in shown if p.reason in (*steering.RESERVED_REASONS, *MARKS))

    def is_spent(rule: Rule) -> bool:
        has_one_slot = rule.action == "must_know" or (rule.action == "pin" and not rule.articles)
        is_for_the_page = has_one_slot and not rule.scope.modules
        return is_for_the_page and bool(context.catalogue.covered_by(rule, placed).any())

    return context._replace(rules=tuple(rule for rule in context.rules if not is_spent(rule)))
