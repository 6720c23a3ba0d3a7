"""Converts whole columns of text to typed columns.

`values.clean` is the rule. Polars converts the plainly spelled cells, which gives the same result
far sooner, and each distinct cell that is left goes through the rule itself.
"""

import polars as pl

from newsrec.base.time import EARLIEST, LATEST
from newsrec.files.columns import Column, Kind, Table
from newsrec.files.spelling import Spelling
from newsrec.files.times import unix_horizon
from newsrec.files.values import CONTROL, NO_BREAK_SPACE, ROUNDED, Value, clean
from newsrec_core.time import SECOND

_DTYPES: dict[Kind, pl.DataType] = {
    "integer": pl.Int64(),
    "number": pl.Float64(),
    "boolean": pl.Boolean(),
    "time": pl.Int64(),
    "list": pl.List(pl.String),
}
_DATE_AND_CLOCK = r"^[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}T[0-9]{1,2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?"
_SHOWN_LENGTH = 40


def dtype(column: Column) -> pl.DataType:
    return _DTYPES.get(column.kind, pl.String())


def schema_of(table: Table) -> pl.Schema:
    return pl.Schema({column.name: dtype(column) for column in table.columns})


def convert(
    cells: pl.Series, column: Column, spelling: Spelling, zone: str
) -> tuple[pl.Series, dict[int, str]]:
    """Returns the typed values, and the cause of each failure, keyed by its index in `cells`."""
    if cells.dtype == pl.Datetime:
        times = cells.dt.epoch("ms")
        if times.is_between(EARLIEST, LATEST).all(ignore_nulls=False):
            return times, {}
        cells = cells.dt.to_string("iso:strict")

    spelled = spelling.year_first(cells) if column.kind == "time" else cells
    values = _convert_plain(spelled, column, zone)
    left = values.is_null() if column.required else values.is_null() & cells.is_not_null()
    if not left.any():
        return values, {}

    texts = spelled.filter(left)
    cleaned: dict[str | None, Value | None] = {}
    failed: dict[str | None, str] = {}
    for text in texts.unique():
        try:
            cleaned[text] = clean(column, text, zone=zone, mark=spelling.marks.get(column.name))
        except ValueError as error:
            failed[text] = str(error)

    places = left.arg_true()
    causes = {
        place: f"{column.name}{_shown(cells[place])} {failed[text]}"
        for place, text in zip(places, texts, strict=True)
        if text in failed
    }
    rest = pl.Series([cleaned.get(text) for text in texts], dtype=dtype(column))
    # Polars can't scatter into a column of lists, but it can gather from one.
    order = pl.int_range(len(values), eager=True)
    order.scatter(places, pl.int_range(len(values), len(values) + len(rest), eager=True))
    return pl.concat([values, rest]).gather(order), causes


def _shown(text: str | None) -> str:
    if not text or text.isspace():
        return ""
    return " " + repr(text if len(text) <= _SHOWN_LENGTH else text[:_SHOWN_LENGTH] + "…")


def _convert_plain(cells: pl.Series, column: Column, zone: str) -> pl.Series:
    """Converts the plainly spelled cells, and leaves null wherever `clean` must decide."""
    match column.kind:
        case "time":
            values = _plain_times(cells, zone)
        case "integer" | "number":
            values = _plain_numbers(cells, column)
        case "choice":
            values = _where(cells.is_in(column.choices), cells)
        case "id" | "text" if not (column.normalise or column.is_notice):
            values = _plain_text(cells, column)
        case _:
            values = pl.Series(dtype=dtype(column)).clear(len(cells))
    return values.alias(column.name)


def _where(condition: pl.Series, values: pl.Series) -> pl.Series:
    return values if condition.all() else pl.select(pl.when(condition).then(values)).to_series()


def _plain_text(cells: pl.Series, column: Column) -> pl.Series:
    unusual = r"^$|^[\s\x1c-\x1f]|[\s\x1c-\x1f]$|\x00"
    if column.kind == "id":
        unusual += f"|{CONTROL}|{ROUNDED}"
    if column.is_name:
        unusual += f"|{NO_BREAK_SPACE}"
    plain = ~cells.str.contains(unusual)
    if column.max_length is not None:
        plain &= cells.str.len_bytes() <= column.max_length
    return _where(plain, cells)


def _plain_numbers(cells: pl.Series, column: Column) -> pl.Series:
    # Exactly three decimals might be thousands.
    plain = cells.str.contains(r"^-?[0-9]{1,14}(\.([0-9]{1,2}|[0-9]{4,}))?$")
    numbers = cells.cast(dtype(column), strict=False)
    if column.low is not None:
        plain &= numbers >= column.low
    if column.high is not None:
        plain &= numbers <= column.high
    return _where(plain, numbers)


def _plain_times(cells: pl.Series, zone: str) -> pl.Series:
    if cells.str.contains(" ", literal=True).any():
        cells = cells.str.replace(" ", "T", literal=True)
    times = _plain_with_offset(cells)
    if times.null_count() > cells.null_count():
        times = times.fill_null(_plain_unix(cells)).fill_null(_plain_local(cells, zone))
    return _where(times.is_between(EARLIEST, LATEST), times)


def _plain_with_offset(cells: pl.Series) -> pl.Series:
    plain = _where(cells.str.contains(_DATE_AND_CLOCK + "(Z|[+-][0-9]{2}(:?[0-9]{2})?)$"), cells)
    return plain.str.to_datetime("%+", time_unit="ms", strict=False, cache=False).dt.epoch("ms")


def _plain_local(cells: pl.Series, zone: str) -> pl.Series:
    cells = cells.str.replace("T[0-9]{1,2}:[0-9]{2}$", "${0}:00")
    plain = _where(cells.str.contains(_DATE_AND_CLOCK + "$"), cells)
    local = plain.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", time_unit="ms", strict=False, cache=False)
    return local.dt.replace_time_zone(zone, ambiguous="null", non_existent="null").dt.epoch("ms")


def _plain_unix(cells: pl.Series) -> pl.Series:
    numbers = cells.cast(pl.Int64, strict=False)
    seconds = _where(cells.str.contains("^[1-9][0-9]{8,9}$"), numbers)
    milliseconds = _where(cells.str.contains("^[1-9][0-9]{12}$"), numbers)
    microseconds = _where(cells.str.contains("^1[0-7][0-9]{14}$"), numbers)  # as GA4 has them
    times = milliseconds.fill_null(seconds * SECOND).fill_null(microseconds // 1000)
    return _where(times <= unix_horizon(), times)
