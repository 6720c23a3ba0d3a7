"""Has pydantic-settings read variables into the types that dataclasses of settings declare."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import fields
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

from dotenv.parser import parse_stream
from pydantic import ConfigDict, TypeAdapter, WrapValidator, create_model
from pydantic_settings import BaseSettings, DotEnvSettingsSource

from newsrec.base.errors import UserError

T = TypeVar("T")
_KINDS = {"integer": "a whole number", "number": "a number"}
_FINITE = ConfigDict(allow_inf_nan=False)


class _LiteralFile(DotEnvSettingsSource):
    """A dotenv file in which each line sets a setting, and `${` stays: a password may hold it."""

    def _read_env_file(self, path: Path) -> dict[str, str]:
        try:
            with path.open(encoding="utf-8-sig") as file:
                lines = [line for line in parse_stream(file) if line.key or line.error]
        except (OSError, UnicodeDecodeError) as error:
            raise UserError(f"Can't read the settings in {path}: {error}") from error
        known = self.settings_cls.model_fields
        for name, value, line, _ in (each for each in lines if each.key not in known):
            if name and name.isidentifier() and value is not None:  # Else it may be a stray secret.
                advice = suggestion(name, known, "Remove it.")
                raise UserError(f"{path} sets {name}, which is no setting. {advice}")
            number = line.line + line.string.removesuffix(line.string.lstrip()).count("\n")
            raise UserError(f"Line {number} of {path} isn't NAME=value. Correct or remove it.")
        return {str(line.key): line.value or "" for line in lines}


class _Variables(BaseSettings, case_sensitive=True, enable_decoding=False, extra="ignore"):
    """The variables passed in, then the environment's, then those of the `file` passed in."""

    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> tuple[Any, ...]:
        file = sources["init_settings"]()["file"]
        # The library's own test for the file raises if the home can't be entered.
        found = file if os.path.exists(file) else None  # noqa: PTH110
        return sources["init_settings"], sources["env_settings"], _LiteralFile(cls, found)


@cache
def model_of(*groups: type) -> type[BaseSettings]:
    """Returns the model with a field for each variable of these dataclasses."""
    declared: dict[str, Any] = {
        variable(name): (Annotated[hint, WrapValidator(partial(_read, name, hint))], None)
        for group in groups
        for name, hint in types_of(group).items()
    }
    return create_model("Variables", __base__=_Variables, __config__=_FINITE, **declared)


def fill(settings: Callable[..., T], given: Mapping[str, Any], **others: Any) -> T:
    """Returns the dataclass with the values of its variables, and defaults for the rest."""
    values = {name: given.get(variable(name)) for name in types_of(settings)}
    return settings(**{name: each for name, each in values.items() if each is not None}, **others)


def _read(name: str, hint: Any, text: str | None, validate: Callable[[Any], Any]) -> Any:
    """Returns a variable's value, or None for the default. An empty text empties a list."""
    if text is None or not (text.strip() or get_origin(hint) is tuple):
        return None
    try:
        return _validated(hint, text, validate)
    except ValueError as error:
        found = "" if may_hold_secret(name) else f", not {text!r}"
        raise UserError(f"{variable(name)} {error}{found}.") from None


def parse(settings: type, name: str, text: str) -> Any:
    """Returns one setting's value, or raises a ValueError that says what it must be."""
    hint = types_of(settings)[name]
    return _validated(hint, text, _adapter(hint).validate_python)


def _validated(hint: Any, text: str, validate: Callable[[Any], Any]) -> Any:
    item = get_args(hint)[0] if get_origin(hint) is tuple else hint
    if get_args(item)[:1] in ((int,), (float,)):  # pydantic reads no digits but ASCII's.
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    parts = [part.strip() for part in text.split(",") if part.strip()]
    with suppress(ValueError, KeyError, OSError):  # ZoneInfo raises the last two.
        return validate(text.strip() if item is hint else parts)
    raise ValueError(f"must be {takes(hint)}")


@cache
def _adapter(hint: Any) -> TypeAdapter[Any]:
    return TypeAdapter(hint, config=_FINITE)


def takes(hint: Any) -> str:
    """Returns in words what a type takes: its schema's title, if it was given one."""
    match _adapter(hint).json_schema():
        case {"title": words}:
            return str(words)
        case {"type": "array"}:
            return f"a list with commas, each {takes(get_args(hint)[0])}"
        case {"enum": [*others, last]}:
            return f"{', '.join(others)} or {last}"
        case {"minimum": low, "maximum": high, "type": kind}:
            return f"{_KINDS[kind]} from {low} to {high}"
        case {"minimum": low, "type": kind}:
            return f"{_KINDS[kind]}, {low} or more"
    return {bool: "true or false", Path: "a path", str: "text"}[hint]


def types_of(settings: Any) -> dict[str, Any]:
    """Returns each setting's type, keyed by the name of its field."""
    return {f.name: f.type for f in fields(settings) if f.name not in ("rules", "offline")}


@cache
def meanings_of(settings: Any) -> dict[str, str]:
    """Returns the docstring under each setting's field."""
    # A dataclass takes pydantic's options only from a type around it.
    adapter = TypeAdapter(list[settings], config={"use_attribute_docstrings": True})
    described = adapter.json_schema()["$defs"][settings.__name__]["properties"]
    return {name: described[name]["description"] for name in types_of(settings)}


def variable(name: str) -> str:
    return f"NEWSREC_{name.upper()}"


def may_hold_secret(name: str) -> bool:
    return name.endswith(("_url", "_key"))


def suggestion(name: str, known: Iterable[str], otherwise: str) -> str:
    """Returns advice on an unknown name: the known one that is most like it, if any is close."""
    close = get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]}?" if close else otherwise
