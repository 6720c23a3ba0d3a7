"""Reads and writes Parquet."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl

from newsrec.base.errors import UserError
from newsrec.files.columns import Column, Table
from newsrec.files.formats import nested
from newsrec.files.formats.chunk import MAX_CHARACTERS, MAX_ROWS, Chunk, text_series
from newsrec.files.formats.header import check_headings, column_places
from newsrec.files.formats.source import SourceFile
from newsrec.files.mapping import letters

# A batch is decoded before its size is known, so long text and lists take fewer rows at once.
_LONG_TEXT = 10_000
_LONG_TEXT_ROWS = MAX_CHARACTERS // 2_000
_GROUP_BYTES = 2_000_000_000
# In memory, a value takes up to 16 bytes besides its text.
_GROUP_SIZES = """
    SELECT sum(total_uncompressed_size + 16 * num_values) FROM parquet_metadata(?)
    WHERE split_part(path_in_schema, ', ', 1) IN ? GROUP BY row_group_id
"""


def read(source: SourceFile, table: Table) -> Iterator[Chunk]:
    schema = schema_of(source)
    paths = {heading: [heading] for heading in schema}
    paths |= {path: keys for path in table.mapping.paths if (keys := _keys(path, schema))}
    headings = list(paths)
    check_headings(headings, table)
    named = {name: paths[headings[at]] for name, at in column_places(headings, table).items()}
    used = list(dict.fromkeys(keys[0] for keys in named.values()))
    is_long = any((table[name].max_length or 0) > _LONG_TEXT for name in named)
    is_long |= any(schema[heading].is_nested() for heading in used)
    start = 1
    for frame in frames_of(source, used, _LONG_TEXT_ROWS if is_long else MAX_ROWS):
        with _reporting_damage():
            columns = {
                name: _as_cells(frame[heading], keys, table[name])
                for name, (heading, *keys) in named.items()
            }
        yield nested.chunk_of(headings, range(start, start + len(frame)), columns, table, {})
        start += len(frame)


def schema_of(source: SourceFile) -> Mapping[str, pl.DataType]:
    with _reporting_damage(), source.path.open("rb") as file:
        return pl.read_parquet_schema(file)


def frames_of(source: SourceFile, headings: list[str], rows: int) -> Iterator[pl.DataFrame]:
    """Yields frames of up to `rows` rows, checking sizes: a few bytes can unpack to any amount."""
    with _reporting_damage(), source.path.open("rb") as file:
        groups = _group_sizes(file, headings)
        source.check_unpacked(sum(groups))
        if max(groups, default=0) > _GROUP_BYTES:
            raise UserError(
                f"a row group unpacks to more than {_GROUP_BYTES // 10**6:,} MB. "
                "Save the file with smaller ones."
            )
        scan = pl.scan_parquet(file)
        places = map(scan.collect_schema().names().index, headings)
        text = 0
        for frame in scan.select(map(pl.nth, places)).collect_batches(chunk_size=rows):
            # A dictionary's text is stored once, so the sizes above count it once.
            size = sum(map(_text_bytes, frame))
            source.check_unpacked(text := text + size)
            yield from frame.iter_slices(max(1, len(frame) * MAX_CHARACTERS // max(size, 1)))


def write(path: Path, table: Table, frames: Iterator[pl.DataFrame]) -> None:
    # Polars can't append to a Parquet file, but it streams many into one.
    parts = []
    for number, frame in enumerate(frames):
        parts.append(path.with_suffix(f".{number}"))
        frame.write_parquet(parts[-1], compression="lz4")
    pl.scan_parquet(parts, glob=False, hive_partitioning=False).sink_parquet(path)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise _damaged(error) from error


def _damaged(error: BaseException) -> UserError:
    return UserError(f"this is not a sound Parquet file ({error}).")


def _group_sizes(file: BinaryIO, headings: list[str]) -> list[int]:
    """Returns each row group's unpacked size, from DuckDB. Polars decodes one whole, unmeasured."""
    import duckdb  # here, so that a web process doesn't hold it

    # By its descriptor, since DuckDB would take a name for a pattern or an address.
    given = [f"/dev/fd/{file.fileno()}", headings]
    try:
        with duckdb.connect() as database:
            return [size for (size,) in database.execute(_GROUP_SIZES, given).fetchall()]
    except duckdb.Error as error:
        raise _damaged(error) from error


def _text_bytes(values: pl.Series) -> int:
    match values.dtype:
        case pl.List() | pl.Array():
            return _text_bytes(values.explode())
        case pl.Struct():
            return sum(map(_text_bytes, values.struct.unnest()))
        case pl.Categorical() | pl.Enum():
            counts = values.drop_nulls().alias("text").value_counts().iter_rows()
            return sum(len(text.encode()) * count for text, count in counts)
        case pl.String():
            return int(values.str.len_bytes().cast(pl.Int64).sum())
        case pl.Binary():
            return int(values.bin.size().cast(pl.Int64).sum())
    return 0


def _keys(path: str, schema: Mapping[str, pl.DataType]) -> list[str]:
    """Returns a dotted path's keys as the file spells them, or none if it leads nowhere."""
    dtype: object = pl.Struct(schema)
    keys = []
    for key in path.split("."):
        if isinstance(dtype, pl.List | pl.Array):
            dtype = dtype.inner
            if key.isdecimal():
                keys.append(key)
                continue
        fields = dtype.fields if isinstance(dtype, pl.Struct) else []
        field = next((each for each in fields if letters(each.name) == letters(key)), None)
        if field is None:
            return []
        dtype = field.dtype
        keys.append(field.name)
    return keys


def _as_cells(values: pl.Series, keys: list[str], column: Column) -> pl.Series | list[Any]:
    """Returns a column's cells, or if it is nested, the values that these keys lead to."""
    dtype = values.dtype
    if dtype.is_nested():
        found = (nested.value_at(value, keys) for value in values.to_list())
        return [None if value is nested.ABSENT else value for value in found]
    if column.kind == "time" and isinstance(dtype, pl.Datetime) and dtype.time_zone:
        return values.dt.convert_time_zone("UTC")
    if isinstance(dtype, pl.Duration):
        return text_series(values.dt.total_seconds(fractional=True).to_list())
    if dtype.is_float():
        return text_series(values.to_list())
    if dtype.is_decimal():
        return values.cast(pl.String).str.replace(r"\.0+$", "")
    return values.cast(pl.String)
