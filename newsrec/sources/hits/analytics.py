"""Reads Google Analytics' exports from BigQuery as rows of a file of hits.

Universal Analytics has a row a visit, with its hits nested; GA4 has a row an event. In JSON,
BigQuery writes integers as text.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import orjson

from newsrec.base.errors import UserError
from newsrec.base.parts import in_parts
from newsrec.files.columns import HITS, Table
from newsrec.files.formats import Format, format_of, parquet
from newsrec.files.formats.chunk import Chunk, text_cells
from newsrec.files.formats.header import SEARCH_ROWS
from newsrec.files.formats.source import SourceFile
from newsrec.files.formats.text import text_lines

Record: TypeAlias = dict[str, Any]
Hit: TypeAlias = tuple[Any, Any, int, Any]  # in the order of the table's columns
Flatten: TypeAlias = Callable[[Record], Iterator[Hit]]

_NAMES = [column.name for column in HITS.columns]
_USED = {
    *("clientId", "fullVisitorId", "visitId", "visitStartTime", "hits"),
    *("user_pseudo_id", "event_name", "event_timestamp", "event_date", "event_params"),
}
_AT_ONCE = 5000


def format_for(path: Path, encoding: str) -> Format:
    """Returns a file's format: its suffix's, unless it is an export (whose `.json` is lines)."""
    ordinary, suffix = format_of(path), path.suffix.lower()
    if suffix not in (".json", ".jsonl", ".ndjson", ".parquet"):
        return ordinary
    # What is wrong with a file that can't be read is for the ordinary reader to say.
    with suppress(OSError, UnicodeError, UserError):
        for _, record in islice(_records(SourceFile(path, encoding)), SEARCH_ROWS):
            if isinstance(record, dict) and _flatten_for(record):
                return Format(_chunks, ordinary.write)
    return ordinary


def _universal(visit: Record) -> Iterator[Hit]:
    client, start = visit.get("clientId") or visit["fullVisitorId"], int(visit["visitStartTime"])
    for hit in visit["hits"] or ():
        if hit.get("type", "PAGE") == "PAGE":
            host, path = hit["page"].get("hostname"), hit["page"]["pagePath"]
            page = f"https://{host}{path}" if host and path.startswith("/") else path
            yield client, visit.get("visitId", start), start * 1000 + int(hit["time"]), page


def _ga4(event: Record) -> Iterator[Hit]:
    # Without consent, an event has no visitor.
    if event["event_name"] == "page_view" and event.get("user_pseudo_id"):
        given = {parameter["key"]: parameter["value"] for parameter in event["event_params"]}
        visit = given.get("ga_session_id", {}).get("int_value") or event["event_date"]
        time = int(event["event_timestamp"]) // 1000
        yield event["user_pseudo_id"], visit, time, given["page_location"]["string_value"]


def _flatten_for(record: Record) -> Flatten | None:
    return _universal if "hits" in record else _ga4 if "event_timestamp" in record else None


def _hits_in(record: Any) -> list[Hit] | str:
    """Returns a record's hits, or a message that says what is wrong with it."""
    try:
        return list((_flatten_for(record) or _universal)(record))
    except KeyError as error:
        return f"{error.args[0]} is missing"
    except (AttributeError, OverflowError, TypeError, ValueError):
        return "this is no row of a Google Analytics export"


def _chunks(source: SourceFile, table: Table) -> Iterator[Chunk]:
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
    if source.path.suffix.lower() == ".parquet":
        yield from enumerate(_parquet_records(source), 1)
        return
    for line, text in enumerate(text_lines(source), 1):
        if text.strip():
            record = None
            with suppress(orjson.JSONDecodeError):
                record = orjson.loads(text)
            yield line, record


def _parquet_records(source: SourceFile) -> Iterator[Record]:
    if used := [heading for heading in parquet.headings_of(source) if heading in _USED]:
        for frame in parquet.frames_of(source, used, _AT_ONCE):
            yield from frame.iter_rows(named=True)
