"""Reads and writes Excel workbooks."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import polars as pl

from newsrec.base.errors import UserError
from newsrec.files.columns import Table
from newsrec.files.formats import grid
from newsrec.files.formats.chunk import MAX_CHARACTERS, MAX_ROWS, Chunk, text_cells
from newsrec.files.formats.flat import flattened
from newsrec.files.formats.header import (
    SEARCH_ROWS,
    check_given_header,
    check_headings,
    column_places,
    fits,
    header_fit,
)
from newsrec.files.formats.source import SourceFile
from newsrec.files.workbook import Rows, damaged, sheets_of

# Excel's own limits. It counts a cell's length in UTF-16 units.
SHEET_ROWS = 1_048_576
CELL_LENGTH = 32_767
_UNPACKED_BYTES = 1_000_000_000
# To open a workbook: so much, and more for each byte that it unpacks to.
_MEMORY_BYTES, _MEMORY_PER_BYTE = 500_000_000, 10


@dataclass(frozen=True)
class _Sheet:
    name: str
    headings: list[str]
    rows: Rows  # below the header


def read(source: SourceFile, table: Table) -> Iterator[Chunk]:
    sheet = _choose(_sheets(source, table), table)
    if table.mapping.header and sheet.rows:
        check_given_header(len(sheet.rows[0][1]), table)
    check_headings(sheet.headings, table)
    places = column_places(sheet.headings, table)
    size = sum(len(cell) for _, row in sheet.rows for cell in row if isinstance(cell, str))
    step = max(1, min(MAX_ROWS, len(sheet.rows) * MAX_CHARACTERS // max(size, 1)))
    for start in range(0, len(sheet.rows), step):
        lines, rows = zip(*sheet.rows[start : start + step], strict=True)
        columns = {name: [row[place] for row in rows] for name, place in places.items()}
        cells, label = text_cells(lines, columns), str(rows[-1][0])
        yield grid.chunk_of(sheet.headings, cells, label, table, formulas=False)


def write(path: Path, table: Table, frames: Iterator[pl.DataFrame]) -> None:
    options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    from xlsxwriter import Workbook  # here, since a web process seldom needs it

    with Workbook(path, options) as book:
        sheet = book.add_worksheet(table.name)
        sheet.write_row(0, 0, [column.name for column in table.columns])
        sheet.freeze_panes(1, 0)
        safe = (grid.escaped(flattened(frame), table, formulas=False) for frame in frames)
        rows = (row for frame in safe for row in frame.iter_rows())
        for number, row in enumerate(rows, start=1):
            if number >= SHEET_ROWS:
                raise UserError(f"An xlsx sheet ends at {SHEET_ROWS:,} rows. Use .csv or .parquet.")
            for place, value in enumerate(row):
                if isinstance(value, str) and len(value.encode("utf-16-le")) > 2 * CELL_LENGTH:
                    raise UserError(
                        f"The {table.columns[place].name} of {row[0]!r} is longer than the "
                        f"{CELL_LENGTH:,} characters of an xlsx cell. Use .csv or .parquet."
                    )
                if value is not None:
                    _write_cell(sheet, number, place, value)


def _write_cell(sheet: Any, row: int, place: int, value: str | float) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, place, value)
    # XlsxWriter keeps 16 digits of a number; one that needs more goes in as text.
    elif not isinstance(value, str) and float(f"{value:.16G}") == value:
        sheet.write_number(row, place, value)
    elif (text := str(value)).startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and write it unescaped.
        sheet.write_rich_string(row, place, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, place, text)


def _sheets(source: SourceFile, table: Table) -> list[_Sheet]:
    try:
        with ZipFile(source.path) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
    except BadZipFile as error:
        raise damaged(error) from error
    if unpacked > _UNPACKED_BYTES:
        raise UserError(
            f"this unpacks to more than {_UNPACKED_BYTES // 10**6:,} MB. Save it as CSV."
        )
    source.check_unpacked(unpacked)
    sheets = sheets_of(source.path, _MEMORY_BYTES + _MEMORY_PER_BYTE * unpacked)
    return [_sheet(name, rows, table) for name, rows in sheets.items()]


def _sheet(name: str, rows: Rows, table: Table) -> _Sheet:
    if table.mapping.header:
        return _Sheet(name, list(table.mapping.header), rows)
    top = [[str(cell) for cell in row] for _, row in rows[:SEARCH_ROWS]]
    headings = max(top, key=lambda row: header_fit(row, table))
    below = rows[top.index(headings) + 1 :]
    return _Sheet(name, headings, [(n, row) for n, row in below if row != headings])


def _choose(sheets: list[_Sheet], table: Table) -> _Sheet:
    fitting = [s for s in sheets if s.rows and fits(s.headings, table)]
    fitting = [sheet for sheet in fitting if sheet.name.lower() == table.name] or fitting
    if len(fitting) > 1:
        raise UserError(
            f"the sheets {' and '.join(repr(sheet.name) for sheet in fitting)} could each hold "
            f"the {table.name}. Name the right one {table.name!r}, or save each as its own file."
        )
    # With none that fits, the nearest gives the most useful message.
    return max(
        fitting or sheets,
        key=lambda sheet: header_fit(sheet.headings, table),
        default=_Sheet("", [], []),
    )
