"""The file formats, by suffix. Each reads to chunks of text and writes from typed frames."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from newsrec.base.errors import UserError
from newsrec.files.columns import Table
from newsrec.files.formats import delimited, parquet, records, xlsx
from newsrec.files.formats.chunk import Chunk
from newsrec.files.formats.source import SourceFile

_STREAMED_BYTES = 10_000_000_000
_IN_MEMORY_BYTES = 200_000_000


@dataclass(frozen=True)
class Format:
    read: Callable[[SourceFile, Table], Iterator[Chunk]]
    # Gets at least one frame, with exactly the table's columns.
    write: Callable[[Path, Table, Iterator[pl.DataFrame]], None]
    max_bytes: int = _STREAMED_BYTES


FORMATS = {
    ".csv": Format(delimited.read, partial(delimited.write, separator=",")),
    ".tsv": Format(delimited.read, partial(delimited.write, separator="\t")),
    ".jsonl": Format(records.read_lines, records.write_lines),
    ".ndjson": Format(records.read_lines, records.write_lines),
    ".json": Format(records.read_list, records.write_list, _IN_MEMORY_BYTES),
    ".parquet": Format(parquet.read, parquet.write),
    ".xlsx": Format(xlsx.read, xlsx.write, _IN_MEMORY_BYTES),
}


def format_of(path: Path) -> Format:
    try:
        return FORMATS[path.suffix.lower()]
    except KeyError:
        raise UserError(f"{path}: the name must end in one of {', '.join(FORMATS)}.") from None
