"""Checks `--map`, `--set` and `--header` against a table's columns, before any file is read."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from newsrec.base.errors import UserError
from newsrec.files.columns import Table
from newsrec.files.mapping import LEFT_OUT, ColumnMapping, letters, map_option
from newsrec.files.values import Value, clean

_UNIQUE = ("id", "url")


def mapped(
    table: Table,
    maps: Sequence[str] = (),
    sets: Sequence[str] = (),
    header: str | None = None,
    *,
    zone: str = "UTC",
    is_one_row: bool = False,
) -> Table:
    """Returns the table as these options have it read."""
    renames = [_rename(option, table) for option in maps]
    values = [_value(option, table, zone, is_one_row) for option in sets]
    sources: dict[str, tuple[object, str]] = {}
    claims: list[tuple[str, object, str]] = [
        (ours, ("--map", letters(theirs)), f"--map {option}")
        for (theirs, ours), option in zip(renames, maps, strict=True)
        if ours != LEFT_OUT
    ]
    claims += [(*pair, f"--set {option}") for pair, option in zip(values, sets, strict=True)]
    for ours, source, option in claims:
        first_source, first_option = sources.setdefault(ours, (source, option))
        if source != first_source:
            raise UserError(f"{first_option} and {option} both give {ours}. Keep one of them.")
    for theirs, ours in renames:
        own = table.named(theirs)
        if ours == LEFT_OUT and own and own.is_mark and own.name not in sources:
            raise UserError(
                f"{map_option(theirs, ours)}: {own.name} marks drafts, so it is read unless "
                "another --map or a --set gives it."
            )
    names = () if header is None else tuple(name.strip() for name in header.split(","))
    mapping = ColumnMapping(tuple(dict.fromkeys(renames)), dict(values), names, is_offered=True)
    return replace(table, mapping=mapping)


def _rename(option: str, table: Table) -> tuple[str, str]:
    theirs, _, ours = (part.strip() for part in option.rpartition("="))
    if not (letters(theirs) and ours):
        raise UserError(f"--map {option} must be THEIRS=OURS: the file's column, then newsrec's.")
    if ours == LEFT_OUT:
        return theirs, ours
    if column := table.named(ours):
        return theirs, column.name
    if (own := table.named(theirs)) and not _nearest(ours, table):
        advice = f"The file's name comes first, as in {map_option(ours, own.name)}."
        raise _unknown(f"--map {option}", ours, table, advice)
    raise _unknown(f"--map {option}", ours, table)


def _value(option: str, table: Table, zone: str, is_one_row: bool) -> tuple[str, Value]:
    name, equals, text = option.partition("=")
    if not (name and equals):
        raise UserError(f"--set {option} must be COLUMN=VALUE.")
    if not (column := table.named(name)):
        raise _unknown(f"--set {option}", name, table)
    if column.name in _UNIQUE and not is_one_row:
        raise UserError(f"--set {option}: no two {table.name} can have the same {column.name}.")
    try:
        value = clean(replace(column, required=True), text, zone=zone)
    except ValueError as error:
        raise UserError(f"--set {option}: {column.name} {error}.") from None
    assert value is not None
    return column.name, value


def _nearest(name: str, table: Table) -> str | None:
    names = [column.name for column in table.columns]
    return next(iter(get_close_matches(name.lower(), names, 1, cutoff=0.75)), None)


def _unknown(option: str, name: str, table: Table, advice: str = "") -> UserError:
    if nearest := _nearest(name, table):
        advice = f"Did you mean {nearest}?"
    listed = ", ".join(column.name for column in table.columns if not column.is_mark)
    advice = f"{advice} Their columns are {listed}.".strip()
    return UserError(f"{option}: {table.name} have no column {name}. {advice}")
