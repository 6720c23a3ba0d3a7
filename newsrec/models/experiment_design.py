"""An experiment as its editor describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

# What is randomised: readers, or else what is recommended to them.
Unit: TypeAlias = Literal["reader", "article", "author", "account"]

MOST_ARMS = 10
GUARD = 0.25  # the rise in a negative metric that pauses an arm, unless another is set


@dataclass(frozen=True)
class Arm:
    name: str
    share: float
    settings: Mapping[str, Any] = field(default_factory=dict)
    model: int | None = None  # 0 is the weighted score, and None whichever serves
    with_rules: tuple[str, ...] = ()  # which act here whatever their dates
    without_rules: tuple[str, ...] = ()
    external: bool = False  # the caller shows a list of its own
    held_back: bool = False  # its articles, authors or accounts are recommended to nobody

    @property
    def changes(self) -> set[str]:
        """The names of the settings, rules and other things that the arm overrides."""
        rules = (f"the rule {name}" for name in (*self.with_rules, *self.without_rules))
        flags = {"the model": self.model is not None, "an external list": self.external}
        return {*self.settings, *rules, *(name for name, on in flags.items() if on)}


@dataclass(frozen=True)
class Design:
    arms: tuple[Arm, ...]  # the control first
    unit: Unit = "reader"
    holdback: bool = False  # the control keeps a fixed experience, and is in no other experiment
    layer: str = ""  # experiments of one layer share no unit; if empty, it has one to itself
    traffic: float = 1  # its share of the layer
    goal: str = "click_rate"
    guards: Mapping[str, float | None] = field(default_factory=dict)  # None for no guard
    note: str = ""

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "Design":
        """Builds a design from its JSON form, as `asdict` makes it."""
        rules = ("with_rules", "without_rules")
        arms = (
            Arm(**arm | {name: tuple(arm.get(name, ())) for name in rules})
            for arm in fields["arms"]
        )
        return cls(**{**fields, "arms": tuple(arms)})

    @property
    def changes(self) -> set[str]:
        return {change for arm in self.arms for change in arm.changes}

    @property
    def needs_admin(self) -> bool:
        """Whether it keeps any reader from the site's settings or model, as a holdback does."""
        return self.holdback or any(arm.settings or arm.model is not None for arm in self.arms)

    @property
    def has_external(self) -> bool:
        return any(arm.external for arm in self.arms)
