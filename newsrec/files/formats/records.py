"""Reads and writes JSON and JSON Lines, with an object for each row."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from newsrec.base.errors import UserError
from newsrec.files.columns import Table
from newsrec.files.formats import nested
from newsrec.files.formats.chunk import MAX_CHARACTERS, MAX_ROWS, Chunk
from newsrec.files.formats.flat import with_iso_times
from newsrec.files.formats.header import check_width, fits
from newsrec.files.formats.source import SourceFile
from newsrec.files.formats.text import next_block, text_lines, whole_text

_LIST_OF_OBJECTS = re.compile(r"\s*\[\s*\{")
_SHOWN_LENGTH = 20


class _Records:
    """The rows of one chunk, turned into columns as they are gathered."""

    def __init__(self, table: Table) -> None:
        self.lines: list[int] = []
        self.malformed: dict[int, str] = {}
        self._table = table
        self._names: dict[str, list[str]] = {}
        self._columns: dict[str, list[Any]] = {}

    def add_lines(self, block: list[str], start: int) -> None:
        items = {}
        for line, text in enumerate(block, start):
            try:
                items[line] = orjson.loads(text)
            except orjson.JSONDecodeError as error:
                if text.strip():
                    self.malformed[line] = f"this is not valid JSON: {_fault(error)}"
        self.add(items)

    def add(self, items: dict[int, Any]) -> None:
        for line in [line for line, item in items.items() if type(item) is not dict]:
            self.malformed[line] = "this is not a JSON object"
            del items[line]
        records = list(items.values())
        if paths := self._table.mapping.paths:
            records = [_with_paths(record, paths) for record in records]
        columns = self._as_columns(records)
        for name in columns.keys() - self._columns.keys():
            self._columns[name] = [None] * len(self.lines)
        for name, values in self._columns.items():
            values += columns.get(name) or [None] * len(records)
        self.lines += items

    def chunk(self) -> Chunk:
        return nested.chunk_of(
            list(self._names), self.lines, self._columns, self._table, self.malformed
        )

    def _as_columns(self, records: list[dict[str, Any]]) -> dict[str, list[Any]]:
        columns: dict[str, list[Any]] = {}
        keys = set().union(*records)
        check_width(len(keys))
        for key in sorted(keys):
            if key not in self._names:
                self._names[key] = self._table.names_for(key)
            for name in self._names[key]:
                if name in columns:
                    # Rows from different sources may each spell the key their own way.
                    pairs = zip(records, columns[name], strict=True)
                    columns[name] = [row.get(key) if seen is None else seen for row, seen in pairs]
                else:
                    columns[name] = [record.get(key) for record in records]
        return columns


def read_lines(source: SourceFile, table: Table) -> Iterator[Chunk]:
    lines = text_lines(source)
    records, start, size = _Records(table), 1, 0
    while block := next_block(lines):
        if start == 1 and _LIST_OF_OBJECTS.match("".join(block[:2])):
            raise UserError("this is one JSON list, so it must be named .json.")
        records.add_lines(block, start)
        start += len(block)
        size += sum(map(len, block))
        if size >= MAX_CHARACTERS or len(records.lines) + len(records.malformed) >= MAX_ROWS:
            yield records.chunk()
            records, size = _Records(table), 0
    yield records.chunk()


def read_list(source: SourceFile, table: Table) -> Iterator[Chunk]:
    text = whole_text(source)
    try:
        items = _items(orjson.loads(text), table)
    except orjson.JSONDecodeError as error:
        several = text.startswith("{") and "}\n{" in text.replace("\r", "")
        hint = " A file with an object on each line must be named .jsonl." if several else ""
        raise UserError(
            f"line {error.lineno}, column {error.colno} is not valid JSON: {_fault(error)}.{hint}"
        ) from error
    step = max(1, min(MAX_ROWS, len(items) * MAX_CHARACTERS // len(text)))
    for start in range(0, len(items), step):
        records = _Records(table)
        records.add(dict(enumerate(items[start : start + step], start + 1)))
        yield records.chunk()


def write_lines(path: Path, table: Table, frames: Iterator[pl.DataFrame]) -> None:
    with path.open("wb") as file:
        file.writelines(record + b"\n" for record in _encoded(table, frames))


def write_list(path: Path, table: Table, frames: Iterator[pl.DataFrame]) -> None:
    with path.open("wb") as file:
        file.write(b"[")
        for number, record in enumerate(_encoded(table, frames)):
            file.write((b",\n" if number else b"\n") + record)
        file.write(b"\n]\n")


def _fault(error: orjson.JSONDecodeError) -> str:
    """Returns the error's message with the text at fault, often a NaN that Python wrote."""
    found = error.doc[error.pos : error.pos + _SHOWN_LENGTH].strip()
    return f"{error.msg}, at {found!r}" if found else error.msg


def _items(document: object, table: Table) -> list[Any]:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        raise UserError("this must hold a list of objects.")
    if isinstance(named := document.get(table.name, document.get("items")), list):
        return named
    # An API's answer wraps its list in an object; anything else is a single row.
    lists = [value for value in document.values() if isinstance(value, list)]
    keys = list(_with_paths(document, table.mapping.paths))
    return lists[0] if len(lists) == 1 and not fits(keys, table) else [document]


def _with_paths(record: dict[str, Any], paths: list[str]) -> dict[str, Any]:
    """Returns the record with a key added for each dotted path that leads to a value in it."""
    found = ((path, nested.value_at(record, path.split("."))) for path in paths)
    return {path: value for path, value in found if value is not nested.ABSENT} | record


def _encoded(table: Table, frames: Iterable[pl.DataFrame]) -> Iterator[bytes]:
    as_json = [column.name for column in table.columns if column.kind == "json"]
    for frame in frames:
        for record in with_iso_times(frame).iter_rows(named=True):
            for name in as_json:
                record[name] = orjson.Fragment(record[name] or "null")
            yield orjson.dumps(record)
