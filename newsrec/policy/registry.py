"""A process's copy of the running experiments, and the policy that each reader gets from them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from newsrec.models import Experiment, StoredRule
from newsrec.models.experiment_design import Arm, Unit
from newsrec.policy import overrides
from newsrec.policy.assignment import OUTSIDE, Assignment
from newsrec_core.policy import Policy
from newsrec_core.rule import Rule
from newsrec_core.time import NEVER

MOST_KEPT = 4096  # cached placements, since many layers make very many combinations of arms


class ArmPlacement(NamedTuple):
    arms: dict[str, str]  # by experiment
    policy: Policy
    model: int | None = None
    external: bool = False
    has_own_hot: bool = False


@dataclass(frozen=True)
class ExperimentRegistry:
    on_readers: tuple[Assignment, ...] = ()  # a holdback first
    on_receivers: tuple[Assignment, ...] = ()
    rules: Mapping[str, Rule] = field(default_factory=dict)  # that arms turn on
    versions: object = None
    _made: dict[tuple[int, ...], tuple[Policy, ArmPlacement]] = field(default_factory=dict)

    def refreshed(self) -> "ExperimentRegistry":
        """Returns a registry of what is running now: this same object if nothing has changed."""
        running = Experiment.objects.filter(state=Experiment.State.RUNNING).order_by("pk")
        versions = list(running.values_list("pk", "salt", "version")), _versions_of(self.rules)
        if versions == self.versions:
            return self
        every = sorted(map(Assignment.of, running), key=lambda each: not each.design.holdback)
        names = {name for each in every for arm in each.design.arms for name in arm.with_rules}
        rule_versions = _versions_of(names)
        return ExperimentRegistry(
            tuple(each for each in every if each.design.unit == "reader"),
            tuple(each for each in every if each.design.unit != "reader"),
            timeless_rules(names),
            (versions[0], rule_versions),
        )

    def place(self, reader_id: str, policy: Policy, has_own_list: bool = False) -> ArmPlacement:
        """Returns a reader's arms and policy. Tests of an external list need `has_own_list`."""
        places = []
        for assignment in self.on_readers:
            takes_part = reader_id and (has_own_list or not assignment.has_external)
            places.append(assignment.place_of(reader_id) if takes_part else OUTSIDE)
            if places[-1] == 0 and assignment.design.holdback:
                break
        made = self._made.get(key := tuple(places))
        if made is None or made[0] is not policy:
            if len(self._made) > MOST_KEPT:
                self._made.clear()
            arms = {
                each.name: each.design.arms[place]
                for each, place in zip(self.on_readers, places, strict=False)
                if place != OUTSIDE
            }
            made = self._made[key] = policy, placement_in(arms, policy, self.rules)
        return made[1]

    def policies(self, policy: Policy) -> list[Policy]:
        """Returns this policy, and each arm's version of it."""
        arms = (arm for each in self.on_readers for arm in each.design.arms)
        return [policy, *(placement_in({"": arm}, policy, self.rules).policy for arm in arms)]

    def holds_back(self, unit: Unit, unit_id: str) -> bool:
        return any(
            each.holds_back(unit_id) for each in self.on_receivers if each.design.unit == unit
        )


def placement_in(
    arms: Mapping[str, Arm], policy: Policy, rules: Mapping[str, Rule]
) -> ArmPlacement:
    """Applies these arms, keyed by experiment, to the policy."""
    settings = {name: value for arm in arms.values() for name, value in arm.settings.items()}
    added = [rules[name] for arm in arms.values() for name in arm.with_rules if name in rules]
    named = {name for arm in arms.values() for name in (*arm.with_rules, *arm.without_rules)}
    if settings or named:
        kept = (rule for rule in policy.rules if rule.name not in named)
        policy = replace(policy, **overrides.parsed(settings), rules=(*added, *kept))
    return ArmPlacement(
        {name: arm.name for name, arm in arms.items()},
        policy,
        model=next((arm.model for arm in arms.values() if arm.model is not None), None),
        external=any(arm.external for arm in arms.values()),
        has_own_hot=any(name.startswith("hot_") for name in settings),
    )


def timeless_rules(names: Iterable[str]) -> dict[str, Rule]:
    return {
        rule.name: replace(rule.for_engine(), starts_at=-NEVER, ends_at=NEVER)
        for rule in StoredRule.objects.filter(name__in=list(names))
    }


def _versions_of(rule_names: Iterable[str]) -> set[tuple[int, int]]:
    return set(StoredRule.objects.filter(name__in=list(rule_names)).values_list("pk", "saved_at"))
