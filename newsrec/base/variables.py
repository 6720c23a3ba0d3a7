"""Reads a dataclass of annotated settings from text, such as environment variables."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import time
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

from newsrec.base.errors import UserError
from newsrec_core.setting import Setting

Settings = TypeVar("Settings")

_TRUTH = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _time_of_day(text: str) -> time:
    hour, _, minute = text.partition(":")
    return time(int(hour), int(minute or 0))


_KINDS: dict[type, tuple[str, Callable[[str], Any]]] = {
    str: ("text", str),
    int: ("a whole number", int),
    float: ("a number", _finite),
    bool: ("true or false", lambda text: _TRUTH[text.lower()]),
    time: ("a time as HH:MM", _time_of_day),
    Path: ("a path", Path),
}


@dataclass(frozen=True)
class Variable:
    """One setting, as it is written in text. A tuple's values are separated by commas."""

    name: str
    kind: type
    many: bool
    setting: Setting

    @property
    def expected(self) -> str:
        """What it takes, in words."""
        words, low, high = _KINDS[self.kind][0], self.setting.low, self.setting.high
        if low is not None and high is not None:
            words += f" from {low} to {high}"
        elif low is not None:
            words += f", {low} or more"
        elif high is not None:
            words += f", {high} or less"
        return f"a list with commas, each {words}" if self.many else words

    def parse(self, text: str) -> object:
        try:
            if self.many:
                return tuple(self._parse_one(part) for part in text.split(",") if part.strip())
            return self._parse_one(text)
        except (KeyError, ValueError, OverflowError):
            raise invalid(self.name, self.expected, text) from None

    def _parse_one(self, text: str) -> object:
        value = _KINDS[self.kind][1](text.strip())
        low, high = self.setting.low, self.setting.high
        if (low is not None and value < low) or (high is not None and value > high):
            raise ValueError(text)
        return value


def variable(name: str) -> str:
    return f"NEWSREC_{name.upper()}"


def invalid(name: str, expected: str, found: str) -> UserError:
    return UserError(f"{variable(name)} must be {expected}, not {found!r}.")


def variables_of(settings: type) -> list[Variable]:
    """The fields that are annotated with a `Setting`. Any others can't be set from text."""
    found = []
    for name, hint in get_type_hints(settings, include_extras=True).items():
        if get_origin(hint) is Annotated:
            kind, setting = get_args(hint)
            many = get_origin(kind) is tuple
            found.append(Variable(name, get_args(kind)[0] if many else kind, many, setting))
    return found


def read_settings(settings: type[Settings], texts: Mapping[str, str]) -> Settings:
    """An empty text is an empty list where a list is expected, and otherwise the default."""
    values = {}
    for each in variables_of(settings):
        text = texts.get(variable(each.name))
        if text is not None and (text.strip() or each.many):
            values[each.name] = each.parse(text)
    return settings(**values)
