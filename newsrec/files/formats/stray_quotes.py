"""Tells a cell of several lines from rows that lie between two stray quotation marks.

Many programs write TSV, and some CSV, with no quoting at all. A title that starts with a quotation
mark and a later one that ends with one then make a well-formed cell of all the rows between them.
"""

import re
from collections.abc import Sequence

from newsrec.files.columns import Table

_LONGEST_LINE = 1000  # characters; a column that takes more is for paragraphs
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


class StrayQuotes:
    def __init__(self, headings: Sequence[str], separator: str, spaced: bool, table: Table) -> None:
        """Takes a file's layout. `spaced` says that a space follows its separators, as in prose."""
        self._separator, self._spaced = separator, spaced
        self._width = len(headings)
        self._one_line = {
            place
            for place, heading in enumerate(headings)
            for name in table.names_for(heading)
            if (table[name].max_length or 0) <= _LONGEST_LINE
        }

    def swallowed_rows(self, row: Sequence[str]) -> bool:
        """Says whether a cell of this row is really made of the file's next rows."""
        return any(self._holds_rows(row, place) for place in range(len(row)))

    def _holds_rows(self, row: Sequence[str], place: int) -> bool:
        # A quotation mark inside the cell was doubled, so whatever wrote the file does quote.
        if '"' in row[place] or self._separator not in row[place]:
            return False
        first, *others = _LINE_BREAK.split(row[place])
        if not others:
            return False
        others[-1] += self._separator * (len(row) - place - 1)
        fits = [self._is_row(line) for line in others if line.strip()]
        if place in self._one_line:
            return any(fits)
        # Paragraphs have separators of their own, so every line must be a row.
        opens_a_row = place + first.count(self._separator) == self._width - 1
        return opens_a_row and any(fits) and all(fits)

    def _is_row(self, line: str) -> bool:
        is_prose = not self._spaced and self._separator != "\t" and f"{self._separator} " in line
        is_indented = line[0].isspace()
        return line.count(self._separator) == self._width - 1 and not (is_prose or is_indented)
