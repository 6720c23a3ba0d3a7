"""Google Analytics' exports from BigQuery, as rows of a file of hits.

Universal Analytics has a row a visit, with its hits nested; GA4 has a row an event. In JSON,
BigQuery writes integers as text.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import orjson
import polars as pl

from newsrec.errors import UserError
from newsrec.ingest.columns import HITS, Table
from newsrec.ingest.formats import Format, format_of
from newsrec.ingest.formats.chunk import Chunk, text_cells
from newsrec.ingest.formats.header import SEARCH_ROWS
from newsrec.ingest.formats.text import text_lines
from newsrec.storage.log.database import in_parts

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
    """The ordinary one, unless this is such an export. BigQuery names JSON Lines `.json`."""
    ordinary, suffix = format_of(path), path.suffix.lower()
    if suffix not in (".json", ".jsonl", ".ndjson", ".parquet"):
        return ordinary
    # What is wrong with a file that can't be read is for the ordinary reader to say.
    with suppress(OSError, UnicodeError, UserError):
        for _, record in islice(_records(path, encoding), SEARCH_ROWS):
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


def _chunks(path: Path, table: Table, encoding: str) -> Iterator[Chunk]:
    for records in in_parts(_records(path, encoding), _AT_ONCE):
        lines, hits, malformed = [], [], {}
        for line, record in records:
            try:
                found = list((_flatten_for(record) or _universal)(record))
            except KeyError as error:
                malformed[line] = f"{error.args[0]} is missing"
            except (AttributeError, TypeError, ValueError):
                malformed[line] = "this is no row of a Google Analytics export"
            else:
                hits += found
                lines += [line] * len(found)
        columns = {name: [hit[place] for hit in hits] for place, name in enumerate(_NAMES)}
        yield Chunk(_NAMES, text_cells(lines, columns), malformed)


def _records(path: Path, encoding: str) -> Iterator[tuple[int, Any]]:
    """Each with its line. One that isn't JSON is None."""
    if path.suffix.lower() == ".parquet":
        yield from enumerate(_parquet_records(path), 1)
        return
    for line, text in enumerate(text_lines(path, encoding), 1):
        if text.strip():
            record = None
            with suppress(orjson.JSONDecodeError):
                record = orjson.loads(text)
            yield line, record


def _parquet_records(path: Path) -> Iterator[Record]:
    try:
        with path.open("rb") as file:
            scan = pl.scan_parquet(file)
            used = scan.select(_USED.intersection(scan.collect_schema()))
            for frame in used.collect_batches(chunk_size=_AT_ONCE):
                yield from frame.iter_rows(named=True)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise UserError(f"this is not a sound Parquet file ({error}).") from error
