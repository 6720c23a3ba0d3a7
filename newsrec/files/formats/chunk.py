"""A run of rows as text, which is what every format is read into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from newsrec.files.values import as_text

MAX_ROWS = 100_000
MAX_CHARACTERS = 8_000_000


@dataclass(frozen=True)
class Chunk:
    # As the file spells them, known to the table or not.
    headings: Sequence[str]
    # `line`, and a String column for each heading that the table knows, under the table's name.
    # Times that are already exact may stay a Datetime in UTC.
    cells: pl.DataFrame
    # Why each line that made no row didn't.
    malformed: dict[int, str]


def text_cells(lines: Sequence[int], columns: Mapping[str, Sequence[Any]]) -> pl.DataFrame:
    texts = [text_series(values).alias(name) for name, values in columns.items()]
    return pl.DataFrame([pl.Series("line", lines, pl.Int64), *texts])


def text_series(values: Sequence[Any]) -> pl.Series:
    if not set(map(type, values)) <= {str, type(None)}:
        values = [as_text(value) for value in values]
    return pl.Series(values=values, dtype=pl.String).replace("", None)
