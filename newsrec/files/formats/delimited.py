"""Reads and writes CSV and TSV.

Python's own parser reads them, because it alone says which lines of the file each row came from.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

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
    header_fit,
)
from newsrec.files.formats.source import SourceFile
from newsrec.files.formats.stray_quotes import StrayQuotes
from newsrec.files.formats.text import ROW_CHARACTERS, next_block, text_lines, too_long

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = ",;\t|"
_SEARCHED_LENGTH = 10_000  # of each line that may be the header

# Python's default is less than a long article; the columns' own limits apply later.
csv.field_size_limit(MAX_CHARACTERS)


@dataclass(frozen=True)
class _Header:
    line: int  # 0 if the user gave it
    separator: str
    headings: list[str]


@dataclass
class _Rows:
    """The rows of one chunk, as they are gathered."""

    header: _Header
    quotes: StrayQuotes
    lines: list[int] = field(default_factory=list)
    # Every row's fields, end to end.
    fields: list[str] = field(default_factory=list)
    malformed: dict[int, str] = field(default_factory=dict)
    size: int = 0

    def add_regular(self, block: list[str], start: int) -> bool:
        """Adds the whole block at once and returns True, if each line is one ordinary row."""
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
        """Adds rows one by one. The block grows by the lines that its last row runs on to."""
        place = broken_at = 0
        while place < len(block):
            # A row that is open at a line's end, where a broken one was too, would break alike.
            alone = place < broken_at
            lines = iter([block[place]]) if alone else _onward(block, place, unread, start)
            parser = self._parser(lines)
            try:
                row = next(parser)
            except csv.Error:
                row = None
            if row is None or self._is_misquoted(row, block[place], parser.line_num):
                # A broken quote costs its own line, and none of those that it swallowed.
                self._add_misquoted(block[place], start + place)
                broken_at = max(broken_at, place + parser.line_num - 1)
                place += 1
            else:
                self._add(row, start + place, parser.line_num)
                place += parser.line_num

    def chunk(self, places: dict[str, int], table: Table) -> Chunk:
        width = len(self.header.headings)
        cells = text_cells(
            self.lines, {name: self.fields[at::width] for name, at in places.items()}
        )
        label = self.fields[-width] if self.fields else None
        chunk = grid.chunk_of(self.header.headings, cells, label, table, formulas=True)
        return replace(chunk, malformed=self.malformed | chunk.malformed)

    def _is_misquoted(self, row: list[str], line: str, span: int) -> bool:
        """Says whether the quotes that made this row, of `span` lines, were only text."""
        if span > 1:
            return self.quotes.swallowed_rows(row)
        width = len(self.header.headings)
        return self.header.separator == "\t" and len(row) != width == line.count("\t") + 1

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
        elif len(text) > MAX_CHARACTERS:
            self.malformed[line] = f"a cell has more than {MAX_CHARACTERS:,} characters"
        else:
            self.malformed[line] = "a quoted field is not closed, or a quote in it is not doubled"


def read(source: SourceFile, table: Table) -> Iterator[Chunk]:
    lines = text_lines(source)
    top = next_block(lines, SEARCH_ROWS) or [""]
    header = _given_header(top, table) if table.mapping.header else _find_header(top, table)
    check_headings(header.headings, table)
    places = column_places(header.headings, table)

    unread = chain(top[header.line :], lines)
    start = header.line + 1
    spaced = header.line > 0 and f"{header.separator} " in top[header.line - 1]
    quotes = StrayQuotes(header.headings, header.separator, spaced, table)
    rows = _Rows(header, quotes)
    while block := next_block(unread):
        if not rows.add_regular(block, start):
            rows.add_each(block, start, unread)
        start += len(block)
        rows.size += sum(map(len, block))
        if rows.size >= MAX_CHARACTERS or len(rows.lines) + len(rows.malformed) >= MAX_ROWS:
            yield rows.chunk(places, table)
            rows = _Rows(header, quotes)
    yield rows.chunk(places, table)


def write(path: Path, table: Table, frames: Iterator[pl.DataFrame], *, separator: str) -> None:
    with path.open("wb") as file:
        for number, frame in enumerate(frames):
            safe = grid.escaped(flattened(frame), table, formulas=True)
            safe.write_csv(file, separator=separator, include_header=number == 0)


def _find_header(top: list[str], table: Table) -> _Header:
    declared = re.match(r'"?sep=([^"\r\n ])', top[0], re.IGNORECASE)
    separators = declared[1] if declared else _SEPARATORS
    candidates = (
        _Header(number, separator, _headings(line[:_SEARCHED_LENGTH], separator))
        for number, line in enumerate(top, start=1)
        for separator in separators
    )

    def fit(header: _Header) -> tuple[object, ...]:
        # Text may have commas, but it seldom has tabs.
        has_tabs = header.separator == "\t" and len(header.headings) > 1
        return header_fit(header.headings, table), -header.line, has_tabs

    best = max(candidates, key=fit)
    if len(line := top[best.line - 1]) > MAX_CHARACTERS:
        raise UserError(f"line {best.line} is too long to be the header, and no other is one.")
    return replace(best, headings=_headings(line, best.separator))


def _given_header(top: list[str], table: Table) -> _Header:
    """Returns the user's header, with the separator that cuts most of the top rows to its width."""
    names = list(table.mapping.header)
    lines = [line[:MAX_CHARACTERS] for line in top if line.strip()]
    widths = {each: [len(_headings(line, each)) for line in lines] for each in _SEPARATORS}
    separator = max(widths, key=lambda each: widths[each].count(len(names)))
    if lines and len(names) not in widths[separator]:
        usual = max(widths.values(), key=lambda each: (each[0] > 1, each.count(each[0])))
        check_given_header(usual[0], table)
    return _Header(0, separator, names)


def _headings(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _onward(block: list[str], place: int, unread: Iterator[str], start: int) -> Iterator[str]:
    yield from map(block.__getitem__, range(place, len(block)))
    size = sum(map(len, block[place:]))
    for line in unread:
        if (size := size + len(line)) > ROW_CHARACTERS:
            raise too_long(f"the row that starts on line {start + place}")
        block.append(line)
        yield line
