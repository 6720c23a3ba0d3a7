"""What a file could be taken to say, and doesn't."""

import csv
import json
from pathlib import Path

import polars as pl
import pytest

from newsrec.articles.fields import ARTICLES
from newsrec.base import clock
from newsrec.base.time import format_time
from newsrec.files.columns import EVENTS, FOLLOWS, READERS
from newsrec.files.formats import FORMATS
from newsrec.files.times import parse_time
from newsrec.files.values import clean
from newsrec.files.write import write_table
from tests.files.test_read import (
    in_an_empty_folder,  # noqa: F401
    read,
    saved,
    workbook,
)

MARKERS = ["NULL", "null", "\\N", "(null)", "NaN", "<NA>", "#N/A", "#NV", "None", "N/A", "-"]


def table_file(suffix, rows):
    if suffix == ".xlsx":
        return workbook(Sheet=rows)
    if suffix == ".json":
        return saved("a.json", json.dumps([dict(zip(rows[0], r, strict=True)) for r in rows[1:]]))
    with Path(f"a{suffix}").open("w", newline="") as file:
        csv.writer(file, "excel-tab" if suffix == ".tsv" else "excel").writerows(rows)
    return Path(f"a{suffix}")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("table", [ARTICLES, EVENTS, READERS], ids=lambda table: table.name)
def test_a_marker_is_an_empty_cell_in_every_column(suffix, table):
    names = [column.name for column in table.columns]
    given = dict.fromkeys(table.required, "read")
    rows = [[given.get(name, marker) for name in names] for marker in MARKERS]

    found, rejected = read(table_file(suffix, [names, *rows]), table)

    assert [row[1:] for row in found] == [tuple(map(given.get, names))] * len(MARKERS)
    assert not rejected


@pytest.mark.parametrize("suffix", [".tsv", ".xlsx", ".json"])
def test_only_a_real_notice_corrects_or_retracts(suffix):
    nothing = [*MARKERS, "NA", "Null", False, 0, "0.0", "f", "No", "FALSCH", "não", "否", "{}"]
    notices = ["Retracted", "No vote was held.", "撤回"]
    rows = [[1, "A", each, each] for each in (*nothing, *notices)]

    found, _ = read(table_file(suffix, [["id", "title", "correction", "retraction"], *rows]))

    assert [row[3:] for row in found] == [(each,) * 2 for each in [None] * len(nothing) + notices]


def test_words_that_look_like_markers_stay_words():
    text = "id,title,author,category,language\n1,None,Null,NA,nan\n2,N/A,Nan,'NULL,na\n"
    assert read(saved("a.csv", text))[0] == [
        (2, "1", "None", "NA", "Null", "nan"),
        (3, "2", "N/A", "NULL", "Nan", "na"),
    ]
    assert read(saved("r.csv", "id,age,region\nnan1,NA,NA\n"), READERS)[0] == [
        (2, "nan1", None, "NA")
    ]


def test_visitors_with_no_id_are_not_one_reader():
    text = "reader_id,article_id,type\nNULL,a,read\n\\N,b,read\n"
    assert read(saved("e.csv", text), EVENTS) == ([], dict.fromkeys((2, 3), "reader_id is empty"))


def test_a_databases_dates_for_never_neither_expire_nor_withdraw():
    nevers = ["0000-00-00 00:00:00", "0001-01-01T00:00:00Z", "1900-01-01", "1970-01-01 01:00", "0"]
    rows = [[1, "A", never, never] for never in nevers] + [[1, "A", "", "9999-12-31"]]

    found, _ = read(table_file(".csv", [["id", "title", "expires_at", "withdrawn_at"], *rows]))

    assert [row[3:] for row in found] == [(None, None)] * 6


@pytest.mark.parametrize(
    ("text", "items"), [("{}", []), ("{a,NULL}", ["a"]), ('{"b, c","\\"d\\""}', ["b, c", '"d"'])]
)
def test_a_list_may_be_as_postgresql_writes_it(text, items):
    assert clean(ARTICLES["tags"], text) == items


def test_ids_that_pandas_made_fractions_of_are_whole_again():
    text = "reader_id,article_id,type\n7.0,1.0,read\n,1.1,read\n80.0,2.0,read\n"
    assert read(saved("e.csv", text), EVENTS)[0] == [
        (2, "7", "1.0", "read"),
        (4, "80", "2.0", "read"),
    ]

    write_table(path := Path("r.csv"), READERS, [pl.DataFrame({"id": ["7.0"]})])
    assert read(path, READERS)[0] == [(2, "7.0")]


def test_a_no_break_space_makes_no_second_category():
    text = "id,title,category,tags\n1,Oui\u00a0!,Local\u00a0news,New\u00a0York\n"
    assert read(saved("a.csv", text))[0] == [(2, "1", "Oui\u00a0!", "Local news", ["New York"])]


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_export_keeps_text_that_looks_like_a_marker_or_a_total(suffix):
    texts = ["NULL", "'NULL", "\\N", "None", "NA", "-", "Total", "'合计"]
    write_table(path := Path(f"r{suffix}"), READERS, [pl.DataFrame({"id": texts, "region": texts})])
    assert [row[1:] for row in read(path, READERS)[0]] == [(text, text) for text in texts]


@pytest.mark.parametrize(
    "rows",
    [
        [["1", '"Open', "x"], ["2", "Between", "y"], ["3", 'A 12"', "z"]],
        [["1", '"Open', "x"], ["2", "Shut", 'in another column"'], ["3", "After", "z"]],
        [["1", "A", '"Cut short…'], ["2", "Between", "y"], ["3", "C", 'so she said"']],
        [["1", '"Open', 'shut"'], ["2", "B", "y"], ["3", "C", "z"]],
    ],
)
def test_quotation_marks_in_unquoted_tsv_swallow_nothing(rows):
    text = "".join("\t".join(row) + "\n" for row in [["id", "title", "summary"], *rows])
    assert read(saved("a.tsv", text)) == ([(n, *row) for n, row in enumerate(rows, 2)], {})


def test_a_stray_quotation_mark_in_csv_costs_only_its_own_row():
    rows, rejected = read(saved("a.csv", 'id,title\n1,"Open, wide\n2,Between\n3,A 12"\n'))

    assert rows == [(3, "2", "Between"), (4, "3", 'A 12"')]
    assert list(rejected) == [2]


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_cells_that_a_spreadsheet_quoted_keep_their_lines(suffix):
    rows = [
        ["1", '"Open', "One\nTwo, three, four"],
        ["2", "Two\nlines, and, more", "<p>\n\t\tIndented"],
        ["3", 'A 12"', "Scores:\n1,2,3\n1\t2\t3\nThat is all."],
    ]
    found, rejected = read(table_file(suffix, [["id", "title", "body"], *rows]))
    assert ([list(row[1:]) for row in found], rejected) == (rows, {})


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("table", "header", "row"),
    [
        (READERS, ["id", "age"], ["ann", 30]),
        (ARTICLES, ["id", "title"], ["total", "Total posts a profit"]),
        (FOLLOWS, ["reader_id", "followed_id"], ["ann", "sum"]),
    ],
)
def test_a_row_of_totals_is_named_and_left_out(suffix, table, header, row):
    labels = ["Total", "TOTAL:", "Grand Total", "Total général", "Gesamtergebnis", "Итого", "合计"]

    found, rejected = read(table_file(suffix, [header, row, *([w, 30] for w in labels)]), table)

    assert [line for line, *_ in found] == [2]
    assert ["row of totals" in cause for cause in rejected.values()] == [True] * len(labels)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_last_rows_label_may_be_in_another_column_than_the_ids(suffix):
    path = table_file(suffix, [["spending", "id"], ["Average", 7], ["High", 8], ["Total", 2]])
    found, rejected = read(path, READERS)
    assert (found, list(rejected)) == ([(2, "7"), (3, "8")], [4])


@pytest.fixture
def in_2027(monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: 1_800_000_000_000)


@pytest.mark.parametrize(
    ("digits", "time"),
    [
        ("20261214", "2026-12-14T00:00:00Z"),
        ("2026121418", "2026-12-14T18:00:00Z"),
        ("2026121418.0", "2026-12-14T18:00:00Z"),
        ("202612141805", "2026-12-14T18:05:00Z"),
        ("20261214180509.25", "2026-12-14T18:05:09.250Z"),
        ("2026121418050925", "2026-12-14T18:05:09.250Z"),
        ("20261214180509250", "2026-12-14T18:05:09.250Z"),
        ("20261214180509250000", "2026-12-14T18:05:09.250Z"),
        ("1412202618", "2014-10-01T22:30:18Z"),
        ("2000000000", "2033-05-18T03:33:20Z"),
        ("253402300799", "9999-12-31T23:59:59Z"),
    ],
)
def test_digits_are_the_time_that_they_spell(in_2027, digits, time):
    rows, _ = read(saved("a.csv", f"id,title,published_at\n1,A,{digits}\n"))
    assert format_time(rows[0][-1]) == format_time(parse_time(digits)) == time


@pytest.mark.parametrize(
    ("column", "digits", "cause"),
    [
        ("expires_at", "2026121418", "a date and its hour, or Unix time in 2034"),
        ("published_at", "2026023018", "not a real date"),
        ("published_at", "20261314180500", "not a real date"),
        *(
            ("published_at", digits, "no clear year, month and day")
            for digits in (
                *("261214", "031226", "14122026", "1122026", "2612141805", "261214180500"),
                *("141220261805", "11220261805", "12142026180500", "101112 18:05"),
            )
        ),
    ],
)
def test_digits_with_two_readings_are_refused(in_2027, column, digits, cause):
    rows, rejected = read(saved("a.csv", f"id,title,{column}\n1,A,{digits}\n"))
    assert not rows
    assert cause in rejected[2]


def test_unix_seconds_stay_unix_seconds_once_their_time_has_come(monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: 2_026_121_420_000)
    assert parse_time("2026121418") == 2_026_121_418_000
