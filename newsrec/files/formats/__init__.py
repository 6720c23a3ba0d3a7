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
from newsrec.files.gzipped import inner_suffix, is_gzipped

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
_COMPRESSED_ALREADY = (".parquet", ".xlsx")
_WITH_ROWS = (".csv", ".tsv", ".xlsx")  # and so perhaps without a header


def format_of(path: Path) -> Format:
    return _format(path, path.suffix.lower())


def format_to_read(path: Path, table: Table) -> Format:
    """Returns the format of a file that may be gzipped, if it can be read as the table."""
    file_format = _format(path, suffix := inner_suffix(path))
    if is_gzipped(path) and suffix in _COMPRESSED_ALREADY:
        raise UserError(f"{path}: a {suffix} file can't be read while gzipped. Unpack it first.")
    if table.mapping.header and suffix not in _WITH_ROWS:
        raise UserError(f"{path}: a {suffix} file names its columns, so use --map, not --header.")
    return file_format


def _format(path: Path, suffix: str) -> Format:
    try:
        return FORMATS[suffix]
    except KeyError:
        raise UserError(f"{path}: the name must end in one of {', '.join(FORMATS)}.") from None
