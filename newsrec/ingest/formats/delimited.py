"""CSV and TSV.

Python's own parser reads them, because it alone says which lines of the file each row came from.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from newsrec.ingest.columns import Table
from newsrec.ingest.formats.chunk import MAX_CHARACTERS, MAX_ROWS, Chunk, text_cells
from newsrec.ingest.formats.flat import flattened
from newsrec.ingest.formats.header import SEARCH_ROWS, check_required, column_places, header_fit
from newsrec.ingest.formats.text import BLOCK_LINES, text_lines

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = ",;\t|"
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first. Text that
# already has apostrophes there gets one more, so that reading can always take one away.
_FORMULA = r"('*[\s=+\-@＝＋－＠])"

# Python's default is less than a long article; the columns' own limits apply later.
csv.field_size_limit(MAX_CHARACTERS)


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    headings: list[str]


@dataclass
class _Rows:
    """The rows of one chunk, as they are gathered."""

    header: _Header
    lines: list[int] = field(default_factory=list)
    # Every row's fields, end to end.
    fields: list[str] = field(default_factory=list)
    malformed: dict[int, str] = field(default_factory=dict)
    size: int = 0

    def add_regular(self, block: list[str], start: int) -> bool:
        """Add the whole block at once, if each of its lines is one ordinary row."""
        headings = self.header.headings
        try:
            rows = list(self._parser(iter(block)))
        except csv.Error:
            return False
        if len(rows) != len(block) or set(map(len, rows)) != {len(headings)} or headings in rows:
            return False
        if not all(map(str.strip, map("".join, rows))):
            return False
        self.lines += range(start, start + len(rows))
        self.fields += chain.from_iterable(rows)
        return True

    def add_each(self, block: list[str], start: int, unread: Iterator[str]) -> None:
        """Add rows one by one. The block grows by the lines that its last row runs on to."""
        place = 0
        while place < len(block):
            parser = self._parser(_onward(block, place, unread))
            try:
                self._add(next(parser), start + place, parser.line_num)
                place += parser.line_num
            except csv.Error:
                # A broken quote costs its own line, and none of those that it swallowed.
                self._add_misquoted(block[place], start + place)
                place += 1

    def chunk(self, places: dict[str, int]) -> Chunk:
        width = len(self.header.headings)
        cells = text_cells(
            self.lines, {name: self.fields[at::width] for name, at in places.items()}
        )
        escaped = [c.name for c in cells.drop("line") if c.str.starts_with("'").any()]
        cells = cells.with_columns(pl.col(escaped).str.replace(f"^'{_FORMULA}", "${1}"))
        return Chunk(self.header.headings, cells, self.malformed)

    def _parser(self, lines: Iterator[str]) -> "Reader":
        separator = self.header.separator
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)

    def _add(self, row: list[str], line: int, span: int) -> None:
        width = len(self.header.headings)
        # Files joined end to end repeat their header.
        if not "".join(row).strip() or row == self.header.headings:
            return
        if len(row) == width:
            self.lines.append(line)
            self.fields += row
        else:
            reach = f" (it runs to line {line + span - 1})" if span > 1 else ""
            self.malformed[line] = f"the header has {width} fields, this row {len(row)}{reach}"

    def _add_misquoted(self, text: str, line: int) -> None:
        # Many programs write TSV with no quoting at all, so a quote there is only a quote.
        if self.header.separator == "\t":
            self._add(text.rstrip("\r\n").split("\t"), line, 1)
        else:
            self.malformed[line] = "a quoted field is not closed, or a quote in it is not doubled"


def read(path: Path, table: Table, encoding: str) -> Iterator[Chunk]:
    lines = text_lines(path, encoding)
    top = list(islice(lines, SEARCH_ROWS))
    header = _find_header(top, table)
    check_required(header.headings, table)
    places = column_places(header.headings, table)

    unread = chain(top[header.line :], lines)
    start = header.line + 1
    rows = _Rows(header)
    while block := list(islice(unread, BLOCK_LINES)):
        if not rows.add_regular(block, start):
            rows.add_each(block, start, unread)
        start += len(block)
        rows.size += sum(map(len, block))
        if rows.size >= MAX_CHARACTERS or len(rows.lines) + len(rows.malformed) >= MAX_ROWS:
            yield rows.chunk(places)
            rows = _Rows(header)
    yield rows.chunk(places)


def write(path: Path, table: Table, frames: Iterator[pl.DataFrame], *, separator: str) -> None:
    escaped = pl.col(pl.String).str.replace(f"^{_FORMULA}", "'${1}")
    with path.open("wb") as file:
        for number, frame in enumerate(frames):
            safe = flattened(frame).with_columns(escaped)
            safe.write_csv(file, separator=separator, include_header=number == 0)


def _find_header(top: list[str], table: Table) -> _Header:
    declared = re.match(r'"?sep=([^"\r\n ])', top[0], re.IGNORECASE)
    separators = declared[1] if declared else _SEPARATORS
    candidates = (
        _Header(number, separator, _headings(line, separator))
        for number, line in enumerate(top, start=1)
        for separator in separators
    )
    return max(candidates, key=lambda header: header_fit(header.headings, table))


def _headings(line: str, separator: str) -> list[str]:
    start = line[:10_000]
    return next(csv.reader([start], delimiter=separator, skipinitialspace=True), [])


def _onward(block: list[str], place: int, unread: Iterator[str]) -> Iterator[str]:
    yield from map(block.__getitem__, range(place, len(block)))
    for line in unread:
        block.append(line)
        yield line
