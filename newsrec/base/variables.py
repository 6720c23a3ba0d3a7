"""Reads a dataclass of settings from text. A field's type says which texts it takes.

pydantic-settings would add 0.18 s of CPU to every command, and expand `${` in a password.
"""

import ast
import inspect
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import fields
from datetime import time
from difflib import get_close_matches
from functools import cache
from itertools import pairwise
from math import inf
from pathlib import Path
from types import EllipsisType
from typing import Any, NamedTuple, TypeVar, cast, get_args

from newsrec.base.errors import UserError
from newsrec_core.setting import Range

Settings = TypeVar("Settings")

_NOT_SETTINGS = ("rules", "offline")
_TRUTH = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


class Format(NamedTuple):
    """What a setting takes: in words, and as a conversion from text and a test of its result."""

    words: str
    convert: Callable[[str], Any] = str
    accepts: Callable[[Any], object] = lambda _: True

    def parse(self, text: str) -> Any:
        with suppress(KeyError, ValueError, OverflowError, OSError):
            if self.accepts(value := self.convert(text.strip())):
                return value
        raise ValueError(f"must be {self.words}")


def _time_of_day(text: str) -> time:
    hour, _, minute = text.partition(":")
    return time(int(hour), int(minute or 0))


_FORMATS = {
    str: Format("text"),
    bool: Format("true or false", lambda text: _TRUTH[text.lower()]),
    time: Format("a time as HH:MM", _time_of_day),
    Path: Format("a path", Path),
}


def _format_of(hint: Any) -> Format:
    match get_args(hint):
        case _, Format() as own:
            return own
        case kind, Range(low, high):
            words = "a whole number" if kind is int else "a number"
            words += f" from {low} to {high}" if high < inf else f", {low} or more"
            return Format(words, kind, lambda number: low <= number <= high and number < inf)
        case item, EllipsisType():  # a tuple
            each = _format_of(item)
            return Format(
                f"a list with commas, each {each.words}",
                lambda text: tuple(each.parse(part) for part in text.split(",") if part.strip()),
            )
        case *others, last:  # a Literal
            return Format(f"{', '.join(others)} or {last}", accepts=(*others, last).__contains__)
    return _FORMATS[hint]


@cache
def formats_of(settings: type) -> dict[str, Format]:
    """Returns each setting's format, keyed by the name of its field."""
    return {f.name: _format_of(f.type) for f in fields(settings) if f.name not in _NOT_SETTINGS}


@cache
def meanings_of(settings: type) -> dict[str, str]:
    """Returns the docstring under each setting's field. Python keeps these only in the source."""
    [declaration] = ast.parse(inspect.getsource(settings)).body
    meanings = {}
    for pair in pairwise(ast.iter_child_nodes(declaration)):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(meaning))):
                meanings[name] = meaning
    return meanings


def read_settings(settings: type[Settings], texts: Mapping[str, str], **others: Any) -> Settings:
    """Returns the settings in these variables. An empty one means the default, or an empty list."""
    values = {}
    for name, takes in formats_of(cast(type, settings)).items():
        text = texts.get(variable(name))
        if text is not None and (text.strip() or isinstance(getattr(settings, name, 0), tuple)):
            try:
                values[name] = takes.parse(text)
            except ValueError as error:
                found = "" if may_hold_secret(name) else f", not {text!r}"
                raise UserError(f"{variable(name)} {error}{found}.") from None
    return settings(**values, **others)


def variable(name: str) -> str:
    return f"NEWSREC_{name.upper()}"


def may_hold_secret(name: str) -> bool:
    return name.endswith(("_url", "_key"))


def suggestion(name: str, known: Iterable[str], otherwise: str) -> str:
    """Returns advice on an unknown name: the known one that is most like it, if any is close."""
    close = get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]}?" if close else otherwise
