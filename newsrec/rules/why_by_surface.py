"""Explains an article's place on each surface, since a rule may keep it off only one."""

from dataclasses import replace
from typing import NamedTuple

from newsrec.rules.visits import RecentVisit
from newsrec.rules.why import Explanation
from newsrec.rules.why_in_layout import explain_visit
from newsrec_core.policy import Policy
from newsrec_core.rule import Rule
from newsrec_core.snapshot import Snapshot

USUAL = (None, "app", "widget")  # None is a request to the API that names no surface
MOST_SURFACES = 20  # as each may take a run of the engine


class OnSurface(NamedTuple):
    surface: str | None
    found: Explanation


def explain_surfaces(
    article: int, visit: RecentVisit, snapshot: Snapshot, policy: Policy
) -> list[OnSurface]:
    """Explains the visit's surface or, if it has none, the usual ones and those of its rules."""
    if visit.query.surface:
        return [OnSurface(visit.query.surface, explain_visit(article, visit, snapshot, policy))]
    rules = rules_about(article, visit.query.time, snapshot, policy)
    named = sorted({surface for rule in rules for surface in rule.scope.surfaces})

    def on(surface: str | None) -> OnSurface:
        there = visit._replace(query=replace(visit.query, surface=surface))
        return OnSurface(surface, explain_visit(article, there, snapshot, policy))

    return [on(surface) for surface in list(dict.fromkeys([*USUAL, *named]))[:MOST_SURFACES]]


def rules_about(article: int, now: int, snapshot: Snapshot, policy: Policy) -> list[Rule]:
    """Returns the live rules that cover an article, for whomever and wherever they do."""
    facts = snapshot.catalogue.articles.get(article)
    live = (rule for rule in policy.rules if rule.is_live_at(now))
    return [rule for rule in live if facts and rule.is_about(facts)]
