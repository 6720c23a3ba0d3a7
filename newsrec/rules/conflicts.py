"""Finds where a rule meets others or can't act, for an editor to see before saving it."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from coldstart.groups import groups_of
from newsrec.articles.editions import may_change
from newsrec.models import ReaderProfile
from newsrec.policy.groups import typical_members
from newsrec.policy.rule_cache import unended
from newsrec.storage import articles
from newsrec_core.catalogue import Catalogue
from newsrec_core.policy import Policy
from newsrec_core.rule import Rule, Scope, family_of

IDS_NAMED = 5
_RESERVING = ("pin", "must_know")
_DOES = {
    "pin": "pins",
    "must_know": "makes a must-know story of",
    "boost": "boosts",
    "bury": "buries",
    "exclude": "excludes",
}


class RuleConflict(NamedTuple):
    detail: str
    rule: str | None = None  # the other one's name, if the asker may see it


def conflicts_of(
    rule: Rule, catalogue: Catalogue, policy: Policy, now: int, bound: Collection[str] = ()
) -> list[RuleConflict]:
    """Returns a rule's conflicts, which name no rule outside the `bound` editions."""
    found = [RuleConflict(detail) for detail in _idle_parts(rule, catalogue, now)]
    everything = catalogue.open_to(replace(rule, access=""), catalogue.everything.articles)
    covered = everything[catalogue.covered_by(rule, everything)]
    if len(covered) == len(everything) > 0 and rule.action == "exclude":
        found.append(
            RuleConflict("It excludes every article, so the lists that it acts on are empty.")
        )
    for stored in unended(now).exclude(name=rule.name):
        other = stored.for_engine()
        at_once = max(rule.starts_at, other.starts_at, now) < min(rule.ends_at, other.ends_at)
        if at_once and other.reaches(rule.editions) and _can_meet(rule.scope, other.scope, policy):
            shared = {
                catalogue.articles[n].id
                for n in covered[catalogue.covered_by(other, covered)].tolist()
            }
            if {rule.access, other.access} != {"free", "paywall"}:
                shared |= set(rule.articles) & set(other.articles)
            name = other.name if may_change(bound, other.editions) else None
            subject = f"“{name}”" if name else "A rule that is also for other editions"
            clashes = _clashes(rule, other, len(shared))
            found += (RuleConflict(f"{subject} {clash}", name) for clash in clashes)
    return found


def _idle_parts(rule: Rule, catalogue: Catalogue, now: int) -> Iterator[str]:
    if rule.ends_at <= now:
        yield "Its end has passed, so it does nothing."
    found = {id: articles.facts(each) for id, each in articles.by_id(rule.articles).items()}
    stored = {id: each for id, each in found.items() if each.belongs_to(rule.editions)}
    article = "article in its editions" if rule.editions else "article"
    if unknown := [id for id in rule.articles if id not in stored]:
        yield f"No {article} has the id {_some(unknown)}. The rule will act on one that arrives."
    start = max(now, rule.starts_at)
    gone = [id for id, each in stored.items() if not each.stands_at(start)]
    if gone and rule.action in (*_RESERVING, "boost"):
        yield f"Not live when the rule starts, so shown only once that changes: {_some(gone)}."
    late = [id for id, each in stored.items() if now < rule.ends_at <= each.published_at]
    if late:
        yield f"Published only after the rule ends, so it does nothing for them: {_some(late)}."
    if unlike := [id for id, each in stored.items() if rule.access not in ("", each.access)]:
        yield f"Left out while their access isn’t “{rule.access}”: {_some(unlike)}."
    for facet, value in rule.labels:
        if not len(catalogue.open_to(rule, catalogue.by_label(facet, value).articles)):
            also = f" and the access “{rule.access}”" if rule.access and facet != "access" else ""
            yield f"No {article} has the {facet.replace('category', 'section')} “{value}”{also}."
    if rule.scope.segments:
        given = ReaderProfile.objects.exclude(segment=None).values_list("segment", flat=True)
        known = {segment.casefold() for segment in given.distinct() if segment}
        yield from (
            f"No reader has the segment “{s}”." for s in rule.scope.segments if s not in known
        )


def _can_meet(one: Scope, other: Scope, policy: Policy) -> bool:
    """Returns whether any one page can be within both scopes."""
    members = [groups_of(profile, policy) for profile in typical_members(policy).values()]
    return (
        any(_overlap(one.groups, each) and _overlap(other.groups, each) for each in members)
        and {one.subscriber, other.subscriber} != {True, False}
        and _overlap(one.segments, other.segments)
        and _overlap(one.regions, other.regions)
        and _overlap(one.lists, other.lists)
        and _overlap(one.modules, other.modules)
        and (
            _overlap(one.surfaces, [*other.surfaces, *map(family_of, other.surfaces)])
            or _overlap(other.surfaces, [family_of(surface) for surface in one.surfaces])
        )
    )


def _overlap(one: Collection[str], other: Collection[str]) -> bool:
    """Returns whether two lists share a value. An empty list matches anything."""
    return not one or not other or not set(one).isdisjoint(other)


def _clashes(rule: Rule, other: Rule, shared: int) -> Iterator[str]:
    """Yields what the other rule does against this one, in words that follow its name."""
    if shared and (outcome := _outcome(rule, other)):
        count = f"{shared:,} of its articles" if shared > 1 else "one of its articles"
        yield f"{_DOES[other.action]} {count}. {outcome}"
    if (
        rule.action in _RESERVING
        and other.action in _RESERVING
        and _positions(rule) & _positions(other)
    ):
        first = "The pin" if rule.action != other.action else "The one that was saved last"
        position = min(_positions(rule) & _positions(other))
        yield f"wants position {position} too. {first} gets it."


def _outcome(rule: Rule, other: Rule) -> str | None:
    """Says what happens to an article that both rules cover, or returns None if they agree."""
    actions = {rule.action, other.action}
    if "exclude" in actions:
        return None if actions <= {"exclude", "bury"} else "Exclusion wins."
    if actions <= set(_RESERVING):
        return "It is shown once, in a pin’s slot if it has one."
    if actions & set(_RESERVING):
        return "The reserved slot wins over the burial." if "bury" in actions else None
    if not rule.factor or not other.factor:
        return "Burial at the very end wins." if "boost" in actions else None
    return f"Together they multiply its chance by {rule.factor * other.factor:.3g}."


def _positions(rule: Rule) -> set[int]:
    slots = len(rule.articles) + bool(rule.labels) if rule.action == "pin" else 1
    return set(range(rule.position, rule.position + slots))


def _some(ids: list[str]) -> str:
    more = f" and {len(ids) - IDS_NAMED} more" if len(ids) > IDS_NAMED else ""
    return ", ".join(ids[:IDS_NAMED]) + more
