"""JSON and JSON Lines: an object a row."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from newsrec.errors import UserError
from newsrec.ingest.columns import Table
from newsrec.ingest.formats.chunk import MAX_CHARACTERS, MAX_ROWS, Chunk, text_cells
from newsrec.ingest.formats.flat import with_iso_times
from newsrec.ingest.formats.header import column_name, missing_columns
from newsrec.ingest.formats.text import text_lines

_NOT_AN_OBJECT = "this is not a JSON object"


def read_lines(path: Path, table: Table, encoding: str) -> Iterator[Chunk]:
    records: dict[int, Any] = {}
    malformed: dict[int, str] = {}
    size = 0
    for number, line in enumerate(text_lines(path, encoding), start=1):
        try:
            records[number] = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            if line.strip():
                malformed[number] = f"this is not valid JSON: {error.msg}"
        size += len(line)
        if size >= MAX_CHARACTERS or number % MAX_ROWS == 0:
            yield _chunk(records, malformed, table)
            records, malformed, size = {}, {}, 0
    yield _chunk(records, malformed, table)


def read_list(path: Path, table: Table, encoding: str) -> Iterator[Chunk]:
    text = "".join(text_lines(path, encoding))
    try:
        items = _items(orjson.loads(text), table)
    except orjson.JSONDecodeError as error:
        raise UserError(
            f"line {error.lineno} is not valid JSON: {error.msg}. "
            "A file with an object on each line must be named .jsonl."
        ) from error
    step = max(1, min(MAX_ROWS, len(items) * MAX_CHARACTERS // len(text)))
    for start in range(0, len(items), step):
        yield _chunk(dict(enumerate(items[start : start + step], start + 1)), {}, table)


def write_lines(path: Path, table: Table, frames: Iterator[pl.DataFrame]) -> None:
    with path.open("wb") as file:
        file.writelines(record + b"\n" for record in _encoded(table, frames))


def write_list(path: Path, table: Table, frames: Iterator[pl.DataFrame]) -> None:
    with path.open("wb") as file:
        file.write(b"[")
        for number, record in enumerate(_encoded(table, frames)):
            file.write((b",\n" if number else b"\n") + record)
        file.write(b"\n]\n")


def _items(document: object, table: Table) -> list[Any]:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        raise UserError("this must hold a list of objects.")
    if isinstance(named := document.get(table.name, document.get("items")), list):
        return named
    # An API's answer wraps its list in an object; anything else is a single row.
    lists = [value for value in document.values() if isinstance(value, list)]
    return lists[0] if len(lists) == 1 and missing_columns(list(document), table) else [document]


def _chunk(items: dict[int, Any], malformed: dict[int, str], table: Table) -> Chunk:
    malformed |= {line: _NOT_AN_OBJECT for line, item in items.items() if type(item) is not dict}
    if malformed:
        items = {line: item for line, item in items.items() if line not in malformed}
    records = list(items.values())
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    columns: dict[str, list[Any]] = {}
    for key in keys:
        name = column_name(key, table)
        if name in columns:
            # Rows from different sources may each spell the key their own way.
            pairs = zip(records, columns[name], strict=True)
            columns[name] = [record.get(key) if seen is None else seen for record, seen in pairs]
        elif name is not None:
            columns[name] = [record.get(key) for record in records]
    return Chunk(keys, text_cells(list(items), columns), malformed)


def _encoded(table: Table, frames: Iterable[pl.DataFrame]) -> Iterator[bytes]:
    nested = [column.name for column in table.columns if column.kind == "json"]
    for frame in frames:
        for record in with_iso_times(frame).iter_rows(named=True):
            for name in nested:
                record[name] = orjson.Fragment(record[name] or "null")
            yield orjson.dumps(record)
