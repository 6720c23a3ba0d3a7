"""Reads Google Analytics' exports from BigQuery as rows of a file of hits.

Universal Analytics has a row a visit, with its hits nested; GA4 has a row an event. In JSON,
BigQuery writes integers as text. A query may have flattened GA4's parameters into columns.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import orjson
import polars as pl

from newsrec.base.errors import UserError
from newsrec.base.parts import in_parts
from newsrec.files.columns import HITS, Table
from newsrec.files.formats import Format, format_to_read, parquet
from newsrec.files.formats.chunk import Chunk, text_cells
from newsrec.files.formats.header import SEARCH_ROWS, MissingColumns, columns_in
from newsrec.files.formats.source import SourceFile
from newsrec.files.formats.text import text_lines
from newsrec.files.frames import schema_of
from newsrec.files.gzipped import inner_suffix
from newsrec.files.mapping import letters
from newsrec.files.read import RowBatch, read_table

Record: TypeAlias = dict[str, Any]
Hit: TypeAlias = tuple[Any, Any, int, Any, Any, Any]  # in the order of the table's columns

_NAMES = [column.name for column in HITS.columns]
_USED = {
    *("clientId", "fullVisitorId", "visitId", "visitStartTime", "hits"),
    *("user_pseudo_id", "event_name", "event_timestamp", "event_date", "event_params"),
}
_AT_ONCE = 5000
_FLATTENED = {
    "user_pseudo_id": "client_id",
    "ga_session_id": "visit",
    "event_timestamp": "time",
    "page_location": "page",
}
_PAGE_VIEW = "page_view"
# GA4 makes these from the event that they come with, so any time in them is that event's.
_DERIVED = ("first_visit", "session_start")


def read_hits(path: Path, table: Table, timezone: str, encoding: str) -> Iterator[RowBatch]:
    """Yields the rows of any file of hits: a table of our columns, or an export in any form."""
    file_format = _format_for(path, table, encoding)
    read = partial(read_table, path, timezone=timezone, encoding=encoding, file_format=file_format)
    try:
        for batch in read(table):
            # Without GA4's times, the names of events may be anyone's, and every row is a hit.
            if "engagement_time_msec" in batch.rows or "event_name" in table.mapping.ours:
                yield batch
            else:
                yield replace(batch, rows=batch.rows.drop("event_name", strict=False))
    except MissingColumns as error:
        if not (flattened := _flattened(error.headings, table)):
            raise
        for batch in read(flattened):
            yield replace(batch, rows=batch.rows.drop_nulls(HITS.required))


def classified(rows: pl.DataFrame) -> pl.DataFrame:
    """Returns the hits, and the other events that tell of engagement, with `is_hit`."""
    rows = pl.concat([schema_of(HITS).to_frame(), rows], how="diagonal")
    name = pl.col("event_name")
    tells = pl.col("engagement_time_msec").is_not_null() & ~name.is_in(_DERIVED)
    rows = rows.with_columns(is_hit=name.fill_null(_PAGE_VIEW) == _PAGE_VIEW)
    return rows.filter(pl.col("is_hit") | tells)


def _flattened(headings: Sequence[str], table: Table) -> Table | None:
    """Returns the table that reads GA4's own names as columns, if they are all that is missing."""
    given, present = columns_in(headings, table), set(map(letters, headings))
    renames = [(theirs, ours) for theirs, ours in _FLATTENED.items() if ours not in given]
    if not all(letters(theirs) in present for theirs, _ in renames):
        return None
    # An event has no visitor or visit without consent, and no page in an app.
    columns = tuple(replace(each, required=each.name == "time") for each in table.columns)
    mapping = replace(table.mapping, renames=(*table.mapping.renames, *renames))
    return replace(table, columns=columns, mapping=mapping)


def _format_for(path: Path, table: Table, encoding: str) -> Format:
    """Returns a file's format: its suffix's, unless it is an export (whose `.json` is lines)."""
    ordinary = format_to_read(path, table)
    if inner_suffix(path) not in (".json", ".jsonl", ".ndjson", ".parquet"):
        return ordinary
    # What is wrong with a file that can't be read is for the ordinary reader to say.
    with suppress(OSError, UnicodeError, UserError):
        for _, record in islice(_records(SourceFile(path, encoding)), SEARCH_ROWS):
            if _is_exported(record):
                return Format(_chunks, ordinary.write)
    return ordinary


def _universal(visit: Record) -> Iterator[Hit]:
    client, start = visit.get("clientId") or visit["fullVisitorId"], int(visit["visitStartTime"])
    for hit in visit["hits"] or ():
        if hit.get("type", "PAGE") == "PAGE":
            host, path = hit["page"].get("hostname"), hit["page"]["pagePath"]
            page = f"https://{host}{path}" if host and path.startswith("/") else path
            yield (
                client,
                visit.get("visitId", start),
                start * 1000 + int(hit["time"]),
                page,
                None,
                None,
            )


def _ga4(event: Record) -> Iterator[Hit]:
    # Without consent, an event has no visitor.
    if not event.get("user_pseudo_id"):
        return
    given = {each["key"]: _value(each["value"]) for each in event.get("event_params") or ()}
    name, engaged = event["event_name"], given.get("engagement_time_msec")
    if name == _PAGE_VIEW or (engaged is not None and given.get("page_location")):
        visit = given.get("ga_session_id") or event["event_date"]
        time = int(event["event_timestamp"]) // 1000
        yield event["user_pseudo_id"], visit, time, given["page_location"], name, engaged


def _value(parameter: Record | None) -> Any:
    """Returns a parameter's value, from whichever of its typed fields has one."""
    fields = ("string_value", "int_value", "double_value", "float_value")
    return next((each for each in map((parameter or {}).get, fields) if each is not None), None)


def _is_exported(record: Any) -> bool:
    nested = ("hits", "event_params")
    return isinstance(record, dict) and any(isinstance(record.get(key), list) for key in nested)


def _hits_in(record: Any) -> list[Hit] | str:
    """Returns a record's hits, or a message that says what is wrong with it."""
    try:
        return list((_ga4 if "event_timestamp" in record else _universal)(record))
    except KeyError as error:
        return f"{error.args[0]} is missing"
    except (AttributeError, OverflowError, TypeError, ValueError):
        return "this is no row of a Google Analytics export"


def _chunks(source: SourceFile, table: Table) -> Iterator[Chunk]:
    if table.mapping.renames:
        raise UserError("this is an export of Google Analytics, which is read without --map.")
    flattened = ((line, _hits_in(record)) for line, record in _records(source))
    for part in in_parts(flattened, _AT_ONCE):
        lines, hits, malformed = [], [], {}
        for line, found in part:
            if isinstance(found, str):
                malformed[line] = found
            else:
                hits += found
                lines += [line] * len(found)
        columns = {name: [hit[place] for hit in hits] for place, name in enumerate(_NAMES)}
        yield Chunk(_NAMES, text_cells(lines, columns), malformed)


def _records(source: SourceFile) -> Iterator[tuple[int, Any]]:
    """Yields each record with its line number. A line that isn't JSON gives None."""
    if inner_suffix(source.path) == ".parquet":
        yield from enumerate(_parquet_records(source), 1)
        return
    for line, text in enumerate(text_lines(source), 1):
        if text.strip():
            record = None
            with suppress(orjson.JSONDecodeError):
                record = orjson.loads(text)
            yield line, record


def _parquet_records(source: SourceFile) -> Iterator[Record]:
    if used := [heading for heading in parquet.schema_of(source) if heading in _USED]:
        for frame in parquet.frames_of(source, used, _AT_ONCE):
            yield from frame.iter_rows(named=True)
