"""Parquet."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from newsrec.errors import UserError
from newsrec.ingest.columns import Column, Table
from newsrec.ingest.formats.chunk import MAX_CHARACTERS, MAX_ROWS, Chunk, text_series
from newsrec.ingest.formats.header import check_required, column_places

# A batch is decoded before its size is known, so tables with long text take fewer rows at once.
_LONG_TEXT = 10_000
_LONG_TEXT_ROWS = MAX_CHARACTERS // 2_000


def read(path: Path, table: Table, encoding: str) -> Iterator[Chunk]:
    try:
        with path.open("rb") as file:
            yield from _chunks(pl.scan_parquet(file), table)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise UserError(f"this is not a sound Parquet file ({error}).") from error


def write(path: Path, table: Table, frames: Iterator[pl.DataFrame]) -> None:
    # Polars can't append to a Parquet file, but it streams many into one.
    parts = []
    for number, frame in enumerate(frames):
        parts.append(path.with_suffix(f".{number}"))
        frame.write_parquet(parts[-1], compression="lz4")
    pl.scan_parquet(parts, glob=False, hive_partitioning=False).sink_parquet(path)


def _chunks(scan: pl.LazyFrame, table: Table) -> Iterator[Chunk]:
    headings = scan.collect_schema().names()
    check_required(headings, table)
    places = column_places(headings, table)
    known = scan.select(pl.nth(place).alias(name) for name, place in places.items())
    is_long = any((table[name].max_length or 0) > _LONG_TEXT for name in places)
    numbered = known.with_row_index("line", offset=1)
    for frame in numbered.collect_batches(chunk_size=_LONG_TEXT_ROWS if is_long else MAX_ROWS):
        cells = [_as_cells(frame[name], table[name]).alias(name) for name in places]
        yield Chunk(headings, pl.DataFrame([frame["line"].cast(pl.Int64), *cells]), {})


def _as_cells(values: pl.Series, column: Column) -> pl.Series:
    dtype = values.dtype
    if column.kind == "time" and isinstance(dtype, pl.Datetime) and dtype.time_zone:
        return values.dt.convert_time_zone("UTC")
    if isinstance(dtype, pl.Duration):
        return text_series(values.dt.total_seconds(fractional=True).to_list())
    if dtype.is_float() or dtype.is_nested():
        return text_series(values.to_list())
    if dtype.is_decimal():
        return values.cast(pl.String).str.replace(r"\.0+$", "")
    return values.cast(pl.String)
