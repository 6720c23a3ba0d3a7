"""Files far past each limit, and beside each one that is within it, at or near the limit."""

import gzip
import io
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import duckdb
import orjson
import polars as pl
from xlsxwriter import Workbook

MB = 1_000_000
HEADER = "id,title\n"
FEED = "<rss><channel><item><title>{}</title></item></channel></rss>"
_SHEET, _TEXTS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"


class Limit(NamedTuple):
    reader: str  # in `tests.files.capped_reading`
    suffix: str
    write: Callable[[Path, int], object]
    within: int
    past: int
    says: str
    kept: int = 0  # of the rows of the file that is past the limit


def text(make):
    return lambda path, size: path.write_text(make(size))


def with_a_hole(start):
    """The rest is NULs, which take no room on the disk."""

    def write(path, size):
        with path.open("w") as file:
            file.write(start)
            file.truncate(size)

    return write


def wide(columns):
    return "id,title" + ",x" * (columns - 2) + "\n1,A" + "," * (columns - 2) + "\n"


def many_keys(count):
    return orjson.dumps(
        {"id": 1, "title": "A"} | dict.fromkeys(map(str, range(count - 2)))
    ).decode()


def workbook(path, cells, **changes):
    """`sheet` and `texts` each take that part's XML, and give the pieces to put in its place."""
    with Workbook(plain := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for place, value in {"A1": "id", "B1": "title", "A2": "1", "B2": "A", **cells}.items():
            sheet.write(place, value)
    with ZipFile(plain) as old, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            change = changes.get({_SHEET: "sheet", _TEXTS: "texts"}.get(name), lambda xml: [xml])
            with new.open(name, "w") as part:
                part.writelines(change(old.read(name)))


def padded_workbook(path, megabytes):
    workbook(path, {}, sheet=lambda xml: [xml, *[b" " * MB] * megabytes])


def one_text_in_many_cells(path, rows):
    def repeated(xml):
        row = b'<row r="%d"><c r="A%d"><v>%d</v></c><c r="C%d" t="s"><v>4</v></c></row>'
        more = b"".join(row % ((number,) * 4) for number in range(3, rows + 3))
        return [xml.replace(b"</sheetData>", more + b"</sheetData>")]

    workbook(path, {"C2": "x" * 32_767}, sheet=repeated)


def same_rows(path, rows, **columns):
    values = (pl.repeat(value, rows).alias(name) for name, value in columns.items())
    pl.select(values).write_parquet(path, row_group_size=rows)


def one_text_in_many_rows(path, rows):
    body = pl.Series(["x" * MB], dtype=pl.Categorical).gather([0] * rows)
    pl.DataFrame({"id": range(rows), "title": "A", "body": body}).write_parquet(path)


def plain_text_in_many_rows(path, rows):
    """With no word of Arrow's types, a reader takes the column for text like any other."""
    with duckdb.connect() as database:
        texts = f"SELECT '{'x' * MB}'::ENUM('{'x' * MB}') AS body"
        database.sql(
            f"SELECT range AS id, 'A' AS title, body FROM range({rows}), ({texts})"
        ).to_parquet(str(path))


def entities(levels):
    defined = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(levels))
    return f'<!DOCTYPE rss [<!ENTITY e0 "ha">{defined}]>' + FEED.format(f"&e{levels};")


def packed_feed(path, megabytes):
    with gzip.open(path, "wb", compresslevel=1) as file:
        file.writelines([FEED.format("A").encode(), *[b" " * MB] * megabytes])


def backup(path, megabytes):
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("manifest.json", '{"format": 1, "members": []}'.ljust(megabytes * MB))


def _a_bad_row(column, make):
    return text(lambda size: f'id,title,{column}\n1,A,\n2,B,"{make(size)}"\n3,C,\n')


_OPML = '<opml><outline xmlUrl="https://paper.example/feed"/></opml>'
_OBJECT = '{"id": 1, "title": "A"}'

LIMITS = {
    "CSV's size": Limit(
        "table", ".csv", with_a_hole(HEADER + "1,A\n"), 13, 10_001 * MB, "10,000 MB"
    ),
    "JSON's size": Limit("table", ".json", with_a_hole(_OBJECT), len(_OBJECT), 201 * MB, "200 MB"),
    "CSV's line": Limit(
        "table", ".csv", with_a_hole(HEADER + "1,A\n"), 16 * MB, 9000 * MB, "line 3 has more than"
    ),
    "JSON's line": Limit(
        "table", ".jsonl", with_a_hole(_OBJECT + "\n"), 16 * MB, 9000 * MB, "16,000,000"
    ),
    "row of many lines": Limit(
        "table",
        ".csv",
        text(lambda lines: HEADER + "1,A\n" + ('a","' + "b" * 95 + "\n") * lines),
        20_000,
        200_000,
        "the row that starts on line 3",
    ),
    "cell": Limit("table", ".csv", _a_bad_row("body", "x".__mul__), MB, 15 * MB, "8,000,000", 2),
    "list": Limit(
        "table", ".csv", _a_bad_row("tags", lambda n: ["t"] * n), 200, MB, "the limit is", 2
    ),
    "time": Limit(
        "table", ".csv", _a_bad_row("expires_at", "1(".__mul__), 100, 3 * MB, "limit is 200", 2
    ),
    "JSON's depth": Limit(
        "table",
        ".jsonl",
        text(lambda n: f'{_OBJECT}\n{{"id": 2, "title": "B", "extra": {"[" * n}{"]" * n}}}'),
        100,
        7 * MB,
        "depth",
        1,
    ),
    "JSON's list": Limit(
        "table",
        ".jsonl",
        text(lambda n: f'{_OBJECT}\n{{"id": 2, "title": "B", "tags": [{"1," * (n - 1)}1]}}'),
        200,
        5 * MB,
        "the limit is",
        1,
    ),
    "CSV's columns": Limit("table", ".csv", text(wide), 16_384, 3 * MB, "16,384 columns"),
    "JSON's columns": Limit("table", ".jsonl", text(many_keys), 16_384, 500_000, "16,384 columns"),
    "xlsx, a far cell": Limit(
        "table",
        ".xlsx",
        lambda path, row: workbook(path, {f"XFD{row}": "stray"}),
        500,
        1_048_576,
        "far from the table",
    ),
    "xlsx, a less far cell": Limit(
        "table",
        ".xlsx",
        lambda path, row: workbook(path, {f"CA{row}": "stray"}),
        100_000,
        1_048_576,
        "far from the table",
    ),
    "xlsx, one text in many cells": Limit(
        "table", ".xlsx", one_text_in_many_cells, 2000, 100_000, "MB to open"
    ),
    "Parquet, one text in many rows": Limit(
        "table", ".parquet", plain_text_in_many_rows, 50, 100_000, "unpacks to more than"
    ),
    "Parquet, one long category": Limit(
        "table", ".parquet", one_text_in_many_rows, 50, 100_000, "unpacks to more than"
    ),
    "Parquet's rows": Limit(
        "table",
        ".parquet",
        lambda path, rows: same_rows(path, rows, id=True, title=True),
        MB,
        30 * MB,
        "unpacks to more than",
    ),
    "upload's rows": Limit(
        "upload", ".csv", text(lambda n: HEADER + "1,A\n" * n), 5000, 1_990_000, "5,000 rows"
    ),
    "upload, unpacked": Limit("upload", ".xlsx", padded_workbook, 99, 110, "100 MB"),
    "feed's size": Limit(
        "feed", ".xml", with_a_hole(FEED.format("A")), 20 * MB, 9000 * MB, "larger"
    ),
    "feed, unpacked": Limit("feed", ".gz", packed_feed, 19, 100, "is larger than"),
    "OPML's size": Limit("opml", ".opml", with_a_hole(_OPML), 20 * MB, 9000 * MB, "is larger than"),
    "XML's entities": Limit("feed", ".xml", text(entities), 1, 12, "", 1),
    "backup's manifest": Limit("backup", ".backup", backup, 0, 100, "is damaged"),
}
