"""Writes typed frames as a file that `read_table` reads back."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import polars as pl

from newsrec.base import drafts
from newsrec.files.columns import Table
from newsrec.files.formats import format_of
from newsrec.files.frames import dtype, schema_of


def write_table(path: Path, table: Table, frames: Iterable[pl.DataFrame]) -> int:
    """Writes the table's columns that the first frame has, and returns the number of rows.

    `path` is replaced only once the new file is whole.
    """
    file_format = format_of(path)
    written = 0

    def shaped(frame: pl.DataFrame, columns: Table) -> pl.DataFrame:
        nonlocal written
        written += frame.height
        return _with_types(frame, columns)

    with drafts.replacing(path) as draft:
        rest = iter(frames)
        first = next((frame for frame in rest if frame.width), schema_of(table).to_frame())
        found = Table(table.name, tuple(c for c in table.columns if c.name in first))
        every = chain([first], (frame for frame in rest if frame.height))
        file_format.write(draft, found, (shaped(frame, found) for frame in every))
    return written


def _with_types(frame: pl.DataFrame, table: Table) -> pl.DataFrame:
    """Casts times to Datetime, and gives a type to columns of nothing but nulls."""
    columns = []
    for column in table.columns:
        values = frame[column.name]
        # A list of scores stays a list of numbers.
        if values.dtype != pl.List(pl.Float64) and values.dtype != pl.List(pl.Float32):
            values = values.cast(dtype(column))
        columns.append(values.cast(pl.Datetime("ms", "UTC")) if column.kind == "time" else values)
    return pl.DataFrame(columns)
