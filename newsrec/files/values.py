"""Validates one value of a column. Files and the API both go by these rules."""

import ast
import csv
import json
import re
from collections.abc import Callable
from typing import Any

import orjson

from newsrec.files.columns import LIST_ITEM_LENGTH, Column, Kind
from newsrec.files.decimals import DecimalMark, parse_number
from newsrec.files.missing import is_no_notice, is_nothing, truth_of
from newsrec.files.times import parse_time, zone_name

Value = str | int | float | list[str]

CONTROL = r"[\x00-\x1f\x7f]"
ROUNDED = r"^[0-9]([.,][0-9]+)?[eE]\+[0-9]+$"
NO_BREAK_SPACE = "[\u00a0\u202f]"

_PLAIN_IDS = re.compile(r"[\w.:/-]+", re.ASCII)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Browsers read a backslash as a slash, so /\host would leave the site as //host does.
_URL = re.compile(r"(https?://[^\s/\\?#]+([/?#].*)?|/(?![/\\]).*)", re.IGNORECASE)
_EMAIL = re.compile(r"[^\s@<>,;]+@[^\s@<>,;.]+(\.[^\s@<>,;.]+)+")
_ARRAY_ITEM = r'(?:"(?:[^"\\]|\\.)*"|[^{}",]+)'
_POSTGRESQL_ARRAY = re.compile(rf"\{{(?:{_ARRAY_ITEM}(?:,{_ARRAY_ITEM})*)?\}}")
# The semicolon that ends `&amp;` or `&#8211;` parts nothing.
_SEMICOLON = r"(?<!&amp)(?<!&quot)(?<!&#\d{2})(?<!&#\d{3})(?<!&#\d{4});"
_LIST_SEPARATORS = [re.compile(mark) for mark in (r"\|", _SEMICOLON, "；", ",", "，", "、", "\n")]
# A float holds every whole number up to here, and a spreadsheet keeps every digit.
_EXACT = 1e15
NUMBER_LENGTH = 400
_LONG_LIST = 100_000  # items, for each of which orjson would set 250 bytes aside
# Parsing costs many times a text's size, so one that is far too long is refused by its length.
_ITEM_ROOM = 2 * LIST_ITEM_LENGTH
_SPACING = 20  # times the length of compact JSON


def clean(
    column: Column, value: object, *, zone: str = "UTC", mark: DecimalMark | None = None
) -> Value | None:
    """Returns the value as it is stored, or None if it is empty.

    Raises ValueError with a cause that reads on from the column's name: "is not a number".
    """
    text = as_text(value)
    if text is None or _is_empty(column, text.strip()):
        if column.required:
            raise ValueError("is empty")
        return None
    if _UNSTORABLE.search(text):
        raise ValueError("holds a NUL or a broken character")
    if column.trim:
        text = text.strip()
    if column.is_name:
        text = re.sub(NO_BREAK_SPACE, " ", text)
    match column.kind:
        case "time":
            return parse_time(text, zone, far_ahead=column.is_end)
        case "integer" | "number":
            _check_length(len(text), NUMBER_LENGTH, "characters")
            return _number(column, parse_number(text, mark))
        case "boolean":
            return truth_of(text)
        case "list":
            return _list(column, text)
        case "json":
            return _json(column, text)
        case "choice":
            return _choice(column, text)
        case kind:
            text = column.normalise(text) if column.normalise else text
            _check_length(len(text), column.max_length, "characters")
            return _TEXT_RULES[kind](text) or None


def are_plain(column: Column, values: list[Any]) -> bool:
    """Says whether `clean` would return all these unchanged: simple ids, or Unix milliseconds."""
    types = set(map(type, values))
    if column.kind == "id" and types == {str}:
        fit = all(values) and max(map(len, values)) <= (column.max_length or 0)
        return fit and _PLAIN_IDS.fullmatch("".join(values)) is not None
    return (
        column.kind == "time" and types == {int} and 10**12 <= min(values) <= max(values) < 10**13
    )


def as_text(value: object) -> str | None:
    """Returns a value as a CSV cell would hold it, so that all formats share one set of rules."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        if value != value:
            return None
        if abs(value) >= _EXACT:
            return f"{value:.16e}"
        return str(int(value) if value.is_integer() else value)
    if isinstance(value, bool | list | tuple | dict):
        try:
            if isinstance(value, list) and len(value) > _LONG_LIST:
                return json.dumps(value, default=str)
            return orjson.dumps(value, default=str).decode()
        except (orjson.JSONEncodeError, RecursionError):
            # Too deep or too large for JSON. No column takes a NUL, so only this value fails.
            return "\x00"
    return str(value)


def _is_empty(column: Column, text: str) -> bool:
    if column.is_notice:
        return is_no_notice(text) and not _UNSTORABLE.search(text)
    # In a column of free text, NA may be North America.
    free = column.kind in ("id", "text", "list", "choice")
    return not text or (not free and is_nothing(text))


def _check_length(length: int, limit: int | None, unit: str) -> None:
    if limit is not None and length > limit:
        raise ValueError(f"has {length:,} {unit}; the limit is {limit:,}")


def _number(column: Column, number: float) -> int | float:
    if column.low is not None and number < column.low:
        raise ValueError(f"is below {column.low:,}")
    if column.high is not None and number > column.high:
        raise ValueError(f"is above {column.high:,}")
    if column.kind == "number":
        return number
    if not number.is_integer() or abs(number) >= _EXACT:
        raise ValueError("is not a whole number of up to 15 digits")
    return int(number)


def _choice(column: Column, text: str) -> str:
    if text.lower() not in column.choices:
        raise ValueError(f"is not one of {', '.join(column.choices)}")
    return text.lower()


def _list(column: Column, text: str) -> list[str]:
    _check_length(len(text), column.max_length and column.max_length * _ITEM_ROOM, "characters")
    parts = _split(text)
    if any(isinstance(part, list | dict) for part in parts):
        raise ValueError("is not a plain list of words or ids")
    items = [item for part in parts if (item := (as_text(part) or "").strip())]
    if any(map(_UNSTORABLE.search, items)):
        raise ValueError("holds a NUL or a broken character")
    _check_length(len(items), column.max_length, "items")
    _check_length(max(map(len, items), default=0), LIST_ITEM_LENGTH, "characters in one item")
    return list(map(column.normalise, items)) if column.normalise else items


def _split(text: str) -> list[object]:
    if _POSTGRESQL_ARRAY.fullmatch(text) and not re.search(CONTROL, text):
        items = next(csv.reader([text[1:-1]], escapechar="\\"))
        return [item for item in items if item != "NULL"]
    # pandas saves a list as Python spells it.
    for parse in (orjson.loads, ast.literal_eval) if text[0] in "[{" else ():
        try:
            parsed = parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        return parsed if isinstance(parsed, list) else [[parsed]]
    if text.startswith(('["', "['")):
        raise ValueError("is not a complete JSON list")
    return next((parts for mark in _LIST_SEPARATORS if (parts := mark.split(text))[1:]), [text])


def _json(column: Column, text: str) -> str:
    if column.max_length and len(text) > column.max_length * _SPACING:
        _check_length(len(text), column.max_length, "bytes of JSON")
    try:
        parsed = orjson.loads(text)
        compact = orjson.dumps(parsed)
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        raise ValueError("is not valid JSON") from None
    if not isinstance(parsed, dict | list):
        raise ValueError("is not a JSON object or list")
    _check_length(len(compact), column.max_length, "bytes of JSON")
    return compact.decode()


def _id(text: str) -> str:
    if re.search(CONTROL, text):
        raise ValueError("holds a line break or another control character")
    if re.match(ROUNDED, text):
        raise ValueError("is a rounded number; save ids as text")
    return text


def _url(text: str) -> str:
    if not _URL.fullmatch(text) or re.search(CONTROL, text):
        raise ValueError("is neither an http(s) address nor a path that starts with one /")
    return text


def _email(text: str) -> str:
    if not _EMAIL.fullmatch(text):
        raise ValueError("is not an e-mail address")
    return text


_TEXT_RULES: dict[Kind, Callable[[str], str]] = {
    "id": _id,
    "text": str,
    "url": _url,
    "email": _email,
    "timezone": zone_name,
}
