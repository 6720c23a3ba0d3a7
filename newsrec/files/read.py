"""Reads a user's file as batches of typed rows, and names every bad row."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO

import polars as pl

from newsrec.base.errors import UserError
from newsrec.base.time import LATEST
from newsrec.files.columns import Column, Table
from newsrec.files.formats import Format, format_to_read
from newsrec.files.formats.chunk import Chunk
from newsrec.files.formats.header import (
    MissingColumns,
    check_headings,
    check_width,
    columns_in,
    likely_renames,
    unknown_headings,
)
from newsrec.files.formats.source import SourceFile
from newsrec.files.frames import convert, dtype
from newsrec.files.gzipped import inner_suffix, is_gzipped
from newsrec.files.mapping import map_option
from newsrec.files.spelling import Spelling, SpellingSurvey
from newsrec.files.times import zone_option
from newsrec_core.time import DAY


class TooManyRows(UserError):
    pass


@dataclass(frozen=True)
class Rejection:
    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}"


@dataclass(frozen=True)
class RowBatch:
    # `line`, then those of the table's columns that the file has or the user set.
    rows: pl.DataFrame
    rejected: list[Rejection]
    # The share of the file that is done once this batch is.
    progress: float
    total: int  # of the file's rows
    # The file's other columns, which may be misspellings.
    ignored: tuple[str, ...] = ()
    # The options that would have some of those read.
    suggested: tuple[str, ...] = ()


def read_table(
    path: Path,
    table: Table,
    *,
    timezone: str = "UTC",
    encoding: str = "utf-8",
    file_format: Format | None = None,
    most_rows: int | None = None,
    max_unpacked: int | None = None,
) -> Iterator[RowBatch]:
    """Yields a file's rows in batches. Raises UserError, before any, if the file can't be read.

    `max_unpacked` is the bytes that a compressed file may unpack to, if less than usual.
    """
    zone = zone_option(timezone)
    file_format = file_format or format_to_read(path, table)

    # The last line may hold a wrong byte, a new key or the date that settles all others. So the
    # file is parsed to its end first, and waits on disk so that memory stays bounded.
    with _spool_for(path) as spool:
        survey = SpellingSurvey(table)
        headings: dict[str, None] = {}
        sizes, has_exempt_rows = [], False
        try:
            for chunk in _chunks(SourceFile(path, encoding, max_unpacked), file_format, table):
                survey.see(chunk.cells)
                has_exempt_rows |= any(
                    _exempt(chunk, c, table).any() for c in table.columns if c.unless
                )
                headings |= dict.fromkeys(chunk.headings)
                check_width(len(headings))
                sizes.append(chunk.cells.height + len(chunk.malformed))
                if most_rows and sum(sizes) > most_rows:
                    raise TooManyRows(f"{path}: this has more than {most_rows:,} rows.")
                _put(chunk, spool)
            if headings:
                check_headings(list(headings), table, may_be_exempt=has_exempt_rows)
            spelling = survey.conclude()
        except TooManyRows:
            raise
        except MissingColumns as error:
            raise MissingColumns(f"{path}: {error}", error.headings) from error
        except UserError as error:
            raise UserError(f"{path}: {error}") from error

        present = columns_in(list(headings), table) | set(table.required)
        found = replace(table, columns=tuple(c for c in table.columns if c.name in present))
        ignored = tuple(unknown_headings(list(headings), table))
        renames = likely_renames(list(headings), table)
        suggested = tuple(map_option(theirs, ours) for ours, theirs in renames.items())
        spool.seek(0)
        done, total = 0, sum(sizes)
        for size in sizes:
            rows, causes = _typed(_get(spool), found, spelling, zone)
            rejected = [Rejection(str(path), line, causes[line]) for line in sorted(causes)]
            done += size
            if size:
                yield RowBatch(rows, rejected, done / total, total, ignored, suggested)


def _chunks(source: SourceFile, file_format: Format, table: Table) -> Iterator[Chunk]:
    path, most = source.path, file_format.max_bytes
    if is_gzipped(path):
        source = replace(source, max_unpacked=min(source.max_unpacked or most, most))
    try:
        if path.stat().st_size > most:
            raise UserError(
                f"the limit for {inner_suffix(path)} files is {most // 10**6:,} MB. Split this one."
            )
        yield from file_format.read(source, table)
    except OSError as error:
        raise UserError(f"{error.strerror or error}.") from error
    except UnicodeError as error:
        raise UserError(
            f"this is not {source.encoding} text. Pass its encoding with --encoding, "
            "such as cp1252, gb18030 or utf-16."
        ) from error


@contextmanager
def _spool_for(path: Path) -> Iterator[IO[bytes]]:
    try:
        with TemporaryFile() as spool:
            yield spool
    except OSError as error:
        raise UserError(
            f"{path} can't be held in {gettempdir()} while it is read: {error.strerror}. "
            "Set TMPDIR to a folder with room."
        ) from error


def _put(chunk: Chunk, spool: IO[bytes]) -> None:
    # Parquet is a fifth the size of a pickled frame, and quicker.
    cells = BytesIO()
    chunk.cells.write_parquet(cells, compression="uncompressed", statistics=False)
    pickle.dump((chunk.headings, cells.getvalue(), chunk.malformed), spool)


def _get(spool: IO[bytes]) -> Chunk:
    headings, cells, malformed = pickle.load(spool)
    return Chunk(headings, pl.read_parquet(cells), malformed)


def _typed(
    chunk: Chunk, table: Table, spelling: Spelling, zone: str
) -> tuple[pl.DataFrame, dict[int, str]]:
    """Returns the good rows, and the cause of each bad one, keyed by line number."""
    lines = chunk.cells["line"]
    absent = pl.Series(dtype=pl.String).clear(len(lines))
    columns = [lines]
    causes = dict(chunk.malformed)
    for column in table.columns:
        if column.name in table.mapping.values:
            value = pl.Series(column.name, [table.mapping.values[column.name]], dtype(column))
            values, failures = value.new_from_index(0, len(lines)), dict[int, str]()
        else:
            cells = chunk.cells.get_column(column.name, default=absent)
            values, failures = convert(cells, column, spelling, zone)
            if column.unless and failures:
                excused = _exempt(chunk, column, table) & (
                    cells.fill_null("").str.strip_chars() == ""
                )
                for place in excused.arg_true():
                    del failures[place]
        columns.append(_without_placeholders(values) if column.is_end else values)
        # A line that gave many rows is reported by the first that fails.
        for line, cause in {lines[at]: failures[at] for at in reversed(failures)}.items():
            causes[line] = f"{causes[line]}; {cause}" if line in causes else cause
    return pl.DataFrame(columns).filter(~pl.col("line").is_in(list(causes))), causes


def _exempt(chunk: Chunk, column: Column, table: Table) -> pl.Series:
    """Returns whether each row may leave this required column empty."""
    name, values = column.unless or ("", ())
    if name in table.mapping.values or name not in chunk.cells:
        return pl.repeat(table.mapping.values.get(name) in values, len(chunk.cells), eager=True)
    return chunk.cells[name].str.strip_chars().str.to_lowercase().is_in(values).fill_null(False)


def _without_placeholders(times: pl.Series) -> pl.Series:
    """Returns times of expiry or withdrawal, with null for a database's stand-ins for never.

    Those are the start of its calendar, in 1970 or before, and its end. To expire then is harmless,
    but any time of withdrawal withdraws at once.
    """
    last = LATEST - 2 * DAY if times.name == "withdrawn_at" else LATEST
    return pl.select(pl.when(times.is_between(DAY, last)).then(times)).to_series()
