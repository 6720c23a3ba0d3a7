"""Reads the objects and lists that JSON and Parquet may have where a column takes one value."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from newsrec.files.columns import Column, Table
from newsrec.files.formats.chunk import Chunk, text_series
from newsrec.files.mapping import letters, map_option
from newsrec.files.values import as_text

ABSENT: Any = object()

# What joins a list's items, in the columns where several make one text.
_JOINED_BY = {"author": ", ", "body": "\n\n"}
_LIKELY_KEYS = ("name", "text", "main", "value", "url", "id")


def value_at(value: Any, keys: Sequence[str]) -> Any:
    """Returns the value at a path, or ABSENT.

    In a list, a number picks one item, from 0, and any other key is taken from every item.
    """
    if not keys:
        return value
    key, *rest = keys
    if isinstance(value, dict):
        if key not in value:
            key = next((own for own in value if letters(own) == letters(key)), key)
        return value_at(value[key], rest) if key in value else ABSENT
    if not isinstance(value, list):
        return ABSENT
    if key.isdecimal():
        return value_at(value[int(key)], rest) if int(key) < len(value) else ABSENT
    found = (value_at(item, keys) for item in value if isinstance(item, dict))
    return [each for each in found if each is not ABSENT] or ABSENT


def chunk_of(
    headings: Sequence[str],
    lines: Sequence[int],
    columns: Mapping[str, pl.Series | list[Any]],
    table: Table,
    malformed: Mapping[int, str],
) -> Chunk:
    """Returns columns as a chunk. Each is a Series of cells already, or a list of any values."""
    cells = [pl.Series("line", lines, pl.Int64)]
    nested = {}
    for name, values in columns.items():
        if isinstance(values, pl.Series):
            cells.append(values.alias(name))
        elif _takes_nested(table[name]) or {dict, list}.isdisjoint(map(type, values)):
            cells.append(text_series(values).alias(name))
        else:
            nested[name] = values
    frame, causes = pl.DataFrame(cells), dict(malformed)
    if table.row_for_each in nested:
        frame, nested = _row_for_each(frame, nested, nested[table.row_for_each])
    for name, values in nested.items():
        singles = []
        for line, value in zip(frame["line"], values, strict=True):
            try:
                singles.append(_single(value, name))
            except ValueError as error:
                singles.append(None)
                causes.setdefault(line, f"{name} {error}{_advice(value, name, table)}")
        frame = frame.with_columns(text_series(singles).alias(name))
    if nested:
        frame = frame.filter(~pl.col("line").is_in(list(causes)))
    return Chunk(headings, frame, causes)


def _takes_nested(column: Column) -> bool:
    return column.kind in ("list", "json") or column.is_mark


def _row_for_each(
    frame: pl.DataFrame, nested: Mapping[str, list[Any]], leading: list[Any]
) -> tuple[pl.DataFrame, dict[str, list[Any]]]:
    """Repeats each row for each item of its leading list. Lists of that length go item by item."""
    counts = [len(value) if isinstance(value, list) else 1 for value in leading]
    spread: dict[str, list[Any]] = {name: [] for name in nested}
    for name, values in nested.items():
        for value, count in zip(values, counts, strict=True):
            is_parallel = isinstance(value, list) and len(value) == count
            spread[name] += value if is_parallel else [value] * count
    places = [place for place, count in enumerate(counts) for _ in range(count)]
    return frame.select(pl.all().gather(pl.Series(places, dtype=pl.UInt32))), spread


def _single(value: Any, name: str) -> Any:
    """Returns the one value that an object or a list stands for. Raises ValueError if none."""
    if isinstance(value, dict):
        return _rendered(value)
    if not isinstance(value, list):
        return value
    items = [_rendered(item) if isinstance(item, dict) else item for item in value]
    if any(isinstance(item, list) for item in items):
        raise ValueError("is a list of lists")
    texts = [text for item in items if (text := as_text(item))]
    if len(texts) > 1 and name not in _JOINED_BY:
        raise ValueError(f"is a list of {len(texts):,} values, not one")
    return _JOINED_BY.get(name, "").join(texts)


def _rendered(value: dict[str, Any]) -> str | None:
    """Returns the text of an object in WordPress's form, `{"rendered": …}`."""
    if value.get("protected") is True:
        raise ValueError("is protected by a password")
    if value and not isinstance(value.get("rendered", value), str | None):
        raise ValueError("is an object, not one value")
    return value.get("rendered")


def _advice(value: Any, name: str, table: Table) -> str:
    """Returns the option that would pick one value out of this one, if the user has options."""
    first = value[0] if isinstance(value, list) else value
    path = ["0"] if isinstance(value, list) else []
    if isinstance(first, dict):
        keys = [key for key, inner in first.items() if isinstance(inner, str | int | float)]
        if "rendered" in first or not keys:
            return ""
        likely = ("id", *_LIKELY_KEYS) if table[name].kind == "id" else _LIKELY_KEYS
        key = next((key for key in likely if key in keys), keys[0])
        path = [key] if name in _JOINED_BY else [*path, key]
    if not table.mapping.is_offered:
        return ""
    theirs = next((theirs for theirs, ours in table.mapping.renames if ours == name), name)
    return f"; pick one, as with {map_option('.'.join([theirs, *path]), name)}"
