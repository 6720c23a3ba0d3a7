"""CSV and TSV.

Python's own parser reads them, because it alone says which lines of the file each row came from.
"""

import csv
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import polars as pl

from newsrec.ingest.columns import Table
from newsrec.ingest.formats.chunk import MAX_CHARACTERS, MAX_ROWS, Chunk, text_cells
from newsrec.ingest.formats.flat import flattened
from newsrec.ingest.formats.header import SEARCH_ROWS, check_required, column_places, header_fit
from newsrec.ingest.formats.text import text_lines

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


def read(path: Path, table: Table, encoding: str) -> Iterator[Chunk]:
    lines = text_lines(path, encoding)
    top = list(islice(lines, SEARCH_ROWS))
    header = _find_header(top, table)
    check_required(header.headings, table)
    places = column_places(header.headings, table)
    width = len(header.headings)
    body = _Rows(chain(top[header.line :], lines), header)

    while not body.finished:
        numbers, fields, malformed = body.take()
        cells = text_cells(numbers, {name: fields[at::width] for name, at in places.items()})
        unescaped = pl.col(pl.String).str.replace(f"^'{_FORMULA}", "${1}")
        yield Chunk(header.headings, cells.with_columns(unescaped), malformed)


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


class _Rows:
    """The rows below a header. A broken quote costs its own line, and none that follow."""

    def __init__(self, lines: Iterator[str], header: _Header) -> None:
        self.finished = False
        self._header = header
        self._unread = lines
        self._again: deque[str] = deque()
        # The lines of the row being parsed, and the number of the first.
        self._held: list[str] = []
        self._number = header.line + 1

    def take(self) -> tuple[list[int], list[str], dict[int, str]]:
        """Line numbers, the rows' fields end to end, and the malformed lines, for one chunk."""
        numbers: list[int] = []
        fields: list[str] = []
        malformed: dict[int, str] = {}
        headings, held = self._header.headings, self._held
        width = len(headings)
        size = 0
        parser = self._parser()
        while size < MAX_CHARACTERS and len(numbers) + len(malformed) < MAX_ROWS:
            try:
                row = next(parser)
            except StopIteration:
                self.finished = True
                break
            except csv.Error:
                row = self._recover(malformed)
                parser = self._parser()
            text = "".join(row)
            # Files joined end to end repeat their header.
            if text and not text.isspace() and row != headings:
                if len(row) == width:
                    numbers.append(self._number)
                    fields += row
                else:
                    malformed[self._number] = self._wrong_width(len(row))
            size += len(text)
            self._number += len(held)
            held.clear()
        return numbers, fields, malformed

    def _parser(self) -> Iterator[list[str]]:
        separator = self._header.separator
        return csv.reader(self._feed(), delimiter=separator, skipinitialspace=True, strict=True)

    def _feed(self) -> Iterator[str]:
        while self._again:
            self._held.append(self._again.popleft())
            yield self._held[-1]
        for line in self._unread:
            self._held.append(line)
            yield line

    def _recover(self, malformed: dict[int, str]) -> list[str]:
        self._again.extendleft(reversed(self._held[1:]))
        del self._held[1:]
        # Many programs write TSV with no quoting at all, so a quote there is only a quote.
        if self._header.separator == "\t":
            return self._held[0].rstrip("\r\n").split("\t")
        malformed[self._number] = "a quoted field is not closed, or a quote in it is not doubled"
        return []

    def _wrong_width(self, count: int) -> str:
        cause = f"the header has {len(self._header.headings)} fields, but this row has {count}"
        if len(self._held) > 1:
            cause += f" (it runs to line {self._number + len(self._held) - 1})"
        return cause
