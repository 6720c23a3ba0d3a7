"""Handles what CSV, TSV and xlsx share: missing values, ids as fractions, and rows of totals.

As in a spreadsheet, an apostrophe in front makes a cell plain text. Text that already has
apostrophes there is written with one more, so that reading can always take one away.
"""

from collections.abc import Sequence

import polars as pl

from newsrec.files.columns import Column, Table
from newsrec.files.formats import totals
from newsrec.files.formats.chunk import Chunk
from newsrec.files.missing import marker_pattern

_FORMULA = r"[\s=+\-@＝＋－＠]"  # a spreadsheet runs a cell of CSV that starts like this
_WITH_POINT = r"(?:0|[1-9][0-9]*)\.0"


def chunk_of(
    headings: Sequence[str],
    cells: pl.DataFrame,
    last_label: str | None,
    table: Table,
    *,
    formulas: bool,
) -> Chunk:
    """Returns the cells' rows of data as a chunk. `last_label` is the last row's first cell."""
    columns = [column for column in table.columns if column.name in cells]
    cells = cells.with_columns(_without_markers(cells[each.name], each) for each in columns)
    summing = totals.rows_of_totals(cells, last_label, table)
    malformed = dict.fromkeys(cells["line"].filter(summing), totals.CAUSE)
    cells = cells.filter(~summing)
    cells = cells.with_columns(_whole(cells[each.name]) for each in columns if each.kind == "id")
    unescaped = (
        pl.col(each.name).str.replace(f"^'{_special(each, formulas)}", "${1}")
        for each in columns
        if cells[each.name].str.starts_with("'").any()
    )
    return Chunk(headings, cells.with_columns(unescaped), malformed)


def escaped(frame: pl.DataFrame, table: Table, *, formulas: bool) -> pl.DataFrame:
    """Returns the frame with an apostrophe before any text that would be misread."""
    return frame.with_columns(
        pl.col(each.name).str.replace(f"^{_special(each, formulas)}", "'${1}")
        for each in table.columns
        if frame.schema[each.name] == pl.String
    )


def _without_markers(cells: pl.Series, column: Column) -> pl.Series:
    missing = cells.str.contains(rf"^\s*(?:{marker_pattern(column)})\s*$")
    return cells.set(missing, None) if missing.any() else cells


def _whole(ids: pl.Series) -> pl.Series:
    """Strips the `.0` that pandas gives every id in a column of numbers that has a gap."""
    return ids.str.strip_suffix(".0") if ids.str.contains(f"^{_WITH_POINT}$").all() else ids


def _special(column: Column, formulas: bool) -> str:
    of_ids = f"|{totals.LABEL}|{_WITH_POINT}" if column.kind == "id" else ""
    start = f"|{_FORMULA}" if formulas else ""
    return rf"('*(?:\s*(?:{marker_pattern(column)}{of_ids})\s*${start}))"
