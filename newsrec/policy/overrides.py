"""Parses an arm's settings from JSON into values for a policy."""

from collections.abc import Mapping
from typing import Any

from newsrec.base.variables import parse, suggestion, types_of
from newsrec.engine import SOURCES
from newsrec.models.tuning import TUNABLE
from newsrec_core.policy import Policy

SOURCE_NAMES = [source.reason.source for source in SOURCES]


def as_text(value: object) -> str:
    """Spells a value as an environment variable would. An empty list is ",", as "" means unset."""
    return ",".join(map(str, value)) or "," if isinstance(value, list | tuple) else str(value)


def parsed(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the settings' typed values, or raises a ValueError that starts with a bad name."""
    return {name: _value(name, as_text(given)) for name, given in settings.items()}


def _value(name: str, text: str) -> object:
    if name not in types_of(Policy):
        advice = suggestion(name[:100], TUNABLE, f"There are: {', '.join(TUNABLE)}.")
        raise ValueError(f"{name[:100]} is no setting. {advice}")
    if name not in TUNABLE:
        raise ValueError(
            f"{name} can't differ between readers, as jobs apply it to the whole site."
        )
    try:
        value = parse(Policy, name, text)
    except ValueError as error:
        raise ValueError(f"{name} {error}.") from None
    if name == "disabled_sources" and not set(value) <= set(SOURCE_NAMES):
        raise ValueError(f"{name} may name only {', '.join(SOURCE_NAMES)}.")
    return value
