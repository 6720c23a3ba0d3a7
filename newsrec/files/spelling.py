"""Works out from a whole file how to read ambiguous cells, such as 01/02/2024 and 1,234."""

from dataclasses import dataclass, field

import polars as pl

from newsrec.base.errors import UserError
from newsrec.files.columns import Table
from newsrec.files.decimals import AMBIGUOUS, WITH_COMMA, WITH_POINT, DecimalMark

_YEAR_LAST = r"^\s*(?<first>[0-9]{1,2})[/-](?<second>[0-9]{1,2})[/-](?<year>[0-9]{4})(?-u:\b)"
_SHORT_YEAR = r"^\s*([0-9]{1,2}/[0-9]{1,2}/)([0-6][0-9])(?-u:\b)"
_MAYBE_YEAR_LAST = r"^\s*[0-9]{1,2}[/-]"


@dataclass(frozen=True)
class Spelling:
    day_first: bool | None = None
    marks: dict[str, DecimalMark] = field(default_factory=dict)

    def year_first(self, times: pl.Series) -> pl.Series:
        if self.day_first is None:
            return times
        date = "${year}-${second}-${first}" if self.day_first else "${year}-${first}-${second}"
        return _full_years(times).str.replace(_YEAR_LAST, date)


class SpellingSurvey:
    """Gathers the cells that can be read only one way, to settle the others."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._day_first: set[bool] = set()
        self._unclear_date: str | None = None
        self._marks: dict[str, set[DecimalMark]] = {}

    def see(self, cells: pl.DataFrame) -> None:
        for column in self._table.columns:
            if cells.schema.get(column.name) != pl.String:
                continue
            if column.kind == "time":
                self._see_times(cells[column.name], cells["line"])
            elif column.kind in ("integer", "number"):
                self._see_numbers(cells[column.name])

    def conclude(self) -> Spelling:
        day_first = next(iter(self._day_first)) if len(self._day_first) == 1 else None
        if self._unclear_date and day_first is None:
            others = "disagree" if self._day_first else "don't settle it"
            raise UserError(
                f"{self._unclear_date} could have the day or the month first, and the file's "
                f"other dates {others}. Write dates as year-month-day."
            )
        marks = {name: next(iter(seen)) for name, seen in self._marks.items() if len(seen) == 1}
        return Spelling(day_first, marks)

    def _see_times(self, times: pl.Series, lines: pl.Series) -> None:
        if not times.str.contains(_MAYBE_YEAR_LAST).any():
            return
        parts = _full_years(times).str.extract_groups(_YEAR_LAST).struct.unnest().cast(pl.Int64)
        first, second = parts["first"], parts["second"]
        if (first.is_between(13, 31) & second.is_between(1, 12)).any():
            self._day_first.add(True)
        if (second.is_between(13, 31) & first.is_between(1, 12)).any():
            self._day_first.add(False)
        unclear = first.is_between(1, 12) & second.is_between(1, 12) & (first != second)
        if self._unclear_date is None and unclear.any():
            place = unclear.arg_true()[0]
            self._unclear_date = f"{times.name} {times[place]!r} on line {lines[place]}"

    def _see_numbers(self, numbers: pl.Series) -> None:
        clear = numbers.filter(~numbers.str.contains(AMBIGUOUS))
        seen = self._marks.setdefault(numbers.name, set())
        if clear.str.contains(WITH_POINT).any():
            seen.add(".")
        if clear.str.contains(WITH_COMMA).any():
            seen.add(",")


def _full_years(times: pl.Series) -> pl.Series:
    return times.str.replace(_SHORT_YEAR, "${1}20${2}")
