"""Parses an arm's settings from JSON into values for a policy."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from newsrec.base.config import EXTRA_SOURCES
from newsrec.base.errors import UserError
from newsrec.base.variables import variables_of
from newsrec.engine import SOURCES
from newsrec.models.tuning import TUNABLE
from newsrec_core.policy import Policy

_VARIABLES = {variable.name: variable for variable in variables_of(Policy)}
CHOICES = {
    "disabled_sources": [source.reason.source for source in SOURCES],
    "extra_sources": list(EXTRA_SOURCES),
}


def as_text(value: object) -> str:
    """Spells a value as an environment variable would. An empty list is ",", as "" means unset."""
    return ",".join(map(str, value)) or "," if isinstance(value, list | tuple) else str(value)


def parsed(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the settings' typed values, or raises a ValueError that starts with a bad name."""
    return {name: _value(name, as_text(given)) for name, given in settings.items()}


def _value(name: str, text: str) -> object:
    if name not in _VARIABLES:
        close = get_close_matches(name[:100], TUNABLE, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(TUNABLE)}."
        raise ValueError(f"{name[:100]} is no setting. {advice}")
    if name not in TUNABLE:
        raise ValueError(
            f"{name} can't differ between readers, as jobs apply it to the whole site."
        )
    try:
        value = _VARIABLES[name].parse(text)
    except UserError:
        raise ValueError(f"{name} must be {_VARIABLES[name].expected}.") from None
    if isinstance(value, tuple) and not set(value) <= set(CHOICES[name]):
        raise ValueError(f"{name} may name only {', '.join(CHOICES[name])}.")
    return value
