"""A process's copy of the rules, and of the settings that were changed on the desk."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.db.models import Q, QuerySet

from newsrec import clock
from newsrec.config import policy
from newsrec.models import StoredRule, Tuning
from newsrec.runtime.variables import variables_of
from newsrec_core.policy import Policy
from newsrec_core.rule import ANY_PRICE, Rule

_VARIABLES = {variable.name: variable for variable in variables_of(Policy)}


class RuleBook:
    def __init__(self) -> None:
        self._stamps: object = None
        self._changes: dict[str, Any] = {}
        self._made: tuple[object, object, Policy] = (None, None, Policy())

    @property
    def policy(self) -> Policy:
        """The settings with both. It is the same object until something changes."""
        settings, changes, made = self._made
        if settings is not policy() or changes is not self._changes:
            settings, changes = policy(), self._changes
            made = replace(settings, **changes)
            self._made = settings, changes, made
        return made

    def refresh(self) -> None:
        stored = unended(clock.now())
        prices = list(stored.values_list("pk", "pacing__price", "version", "saved_at"))
        texts = list(Tuning.objects.values_list("name", "text"))
        if (prices, texts) != self._stamps:
            price_of = {pk: price for pk, price, *_ in prices if price is not None}
            rules = tuple(rule.for_engine(price_of.get(rule.pk, ANY_PRICE)) for rule in stored)
            self._changes, self._stamps = {**_parsed(texts), "rules": rules}, (prices, texts)


def tuned_policy() -> Policy:
    """The settings as the desk has changed them, without the rules."""
    return replace(policy(), **_parsed(Tuning.objects.values_list("name", "text")))


def unended(now: int) -> QuerySet[StoredRule]:
    """The latest saved first, which is the order in which pins choose their seats."""
    rules = StoredRule.objects.filter(Q(ends_at=None) | Q(ends_at__gt=now))
    return rules.order_by("-saved_at", "-pk")


def exclusions_only(steered: Policy) -> Policy:
    return replace(steered, rules=tuple(r for r in steered.rules if r.action == "exclude"))


def for_a_stranger(steered: Policy, region: str | None) -> Policy:
    """For a reader whose profile is out of reach: whatever might be excluded for them is."""

    def widened(rule: Rule) -> Rule:
        regions = rule.scope.regions if region else ()
        return replace(rule, scope=replace(rule.scope, groups=(), regions=regions))

    rules = (widened(rule) if rule.action == "exclude" else rule for rule in steered.rules)
    return replace(steered, rules=tuple(rules))


def _parsed(texts: Iterable[tuple[str, str]]) -> dict[str, Any]:
    return {name: _VARIABLES[name].parse(text) for name, text in texts}
