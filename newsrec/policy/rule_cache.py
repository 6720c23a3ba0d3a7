"""A process's copy of the rules, and of the settings that were changed on the desk."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.db.models import Q, QuerySet

from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.base.variables import parse
from newsrec.models import StoredRule, Tuning
from newsrec_core.policy import Policy
from newsrec_core.rule import ANY_PRICE, Rule


class RuleCache:
    def __init__(self) -> None:
        self._versions: object = None
        self._changes: dict[str, Any] = {}
        self._made: tuple[object, object, Policy] = (None, None, Policy())

    @property
    def policy(self) -> Policy:
        """The policy with the rules and tuned settings: the same object until something changes."""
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
        if (prices, texts) != self._versions:
            price_of = {pk: price for pk, price, *_ in prices if price is not None}
            rules = tuple(rule.for_engine(price_of.get(rule.pk, ANY_PRICE)) for rule in stored)
            self._changes, self._versions = {**_parsed(texts), "rules": rules}, (prices, texts)


def tuned_policy() -> Policy:
    """Returns the policy as the desk has tuned it, without the rules."""
    return replace(policy(), **_parsed(Tuning.objects.values_list("name", "text")))


def unended(now: int) -> QuerySet[StoredRule]:
    """Returns live and scheduled rules, the latest saved first: the order in which pins choose."""
    rules = StoredRule.objects.filter(Q(ends_at=None) | Q(ends_at__gt=now))
    return rules.order_by("-saved_at", "-pk")


def exclusions_only(base: Policy) -> Policy:
    return replace(base, rules=tuple(r for r in base.rules if r.action == "exclude"))


def for_unknown_reader(base: Policy, region: str | None) -> Policy:
    """Widens exclusions for a reader whose profile can't be read, to all that might apply.

    Other rules that ask whether they subscribe are dropped, so no subscriber gets an offer.
    """

    def widened(rule: Rule) -> Rule:
        regions = rule.scope.regions if region else ()
        return replace(
            rule,
            scope=replace(rule.scope, groups=(), regions=regions, segments=(), subscriber=None),
        )

    kept = (r for r in base.rules if r.action == "exclude" or r.scope.subscriber is None)
    rules = (widened(rule) if rule.action == "exclude" else rule for rule in kept)
    return replace(base, rules=tuple(rules))


def _parsed(texts: Iterable[tuple[str, str]]) -> dict[str, Any]:
    return {name: parse(Policy, name, text) for name, text in texts}
