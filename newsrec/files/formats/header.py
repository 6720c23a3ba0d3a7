"""Finds a file's header row, and matches its headings to a table's columns."""

import re
from collections.abc import Sequence

from newsrec.base.errors import UserError
from newsrec.files.columns import Table

# How far down a header is looked for.
SEARCH_ROWS = 100
MOST_COLUMNS = 16_384  # as in Excel
_SHOWN_LENGTH = 200


def column_name(heading: str, table: Table) -> str | None:
    letters = _letters(heading)
    return next((c.name for c in table.columns if c.name.replace("_", "") == letters), None)


def column_places(headings: Sequence[str], table: Table) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, heading in enumerate(headings):
        name = column_name(heading, table)
        if name in places:
            raise UserError(f"two columns are named {name}. Remove or rename one.")
        if name is not None:
            places[name] = place
    return places


def header_fit(headings: Sequence[str], table: Table) -> tuple[int, int, bool]:
    """Returns a sort key that is greatest for the row most likely to be the header."""
    names = {column_name(heading, table) for heading in headings} - {None}
    return len(names.intersection(table.required)), len(names), any(headings)


def missing_columns(headings: Sequence[str], table: Table) -> list[str]:
    names = {column_name(heading, table) for heading in headings}
    return [name for name in table.required if name not in names]


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise UserError(
            f"this has more than {MOST_COLUMNS:,} columns. Remove those it needn't have."
        )


def check_required(headings: Sequence[str], table: Table) -> None:
    check_width(len(headings))
    if missing := missing_columns(headings, table):
        found = ", ".join(repr(heading) for heading in headings if heading) or "no header"
        raise UserError(
            f"no column is named {' or '.join(missing)}. A file of {table.name} needs "
            f"{', '.join(table.required)}; this one has {found[:_SHOWN_LENGTH]}."
        )


def _letters(heading: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]", "", heading).casefold()
