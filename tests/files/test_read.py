from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl
import pytest
from xlsxwriter import Workbook

from newsrec.articles.fields import ARTICLES
from newsrec.base.errors import UserError
from newsrec.files.columns import EVENTS, READERS, Table
from newsrec.files.formats import FORMATS, parquet, xlsx
from newsrec.files.formats.chunk import MAX_ROWS
from newsrec.files.formats.text import BLOCK_LINES
from newsrec.files.read import Rejection, read_table
from newsrec.files.times import parse_time

EVENING = 1_711_821_900_000  # 2024-03-30T18:05:00Z


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def saved(name: str, text: str, encoding: str = "utf-8") -> Path:
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


def workbook(**sheets: list[list[object]]) -> Path:
    with Workbook("book.xlsx", {"default_date_format": "d/m/yy h:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return Path("book.xlsx")


def read(
    path: Path, table: Table = ARTICLES, **options: str
) -> tuple[list[tuple[Any, ...]], dict[int, str]]:
    """The good rows, each starting with its line, and the bad rows' causes by line."""
    batches = list(read_table(path, table, **options))
    rows = [row for batch in batches for row in batch.rows.rows()]
    return rows, {bad.line: bad.cause for batch in batches for bad in batch.rejected}


def test_rows_are_typed_and_have_only_the_columns_of_the_file() -> None:
    path = saved("a.CSV", "Title,ID,Published At,tags,score,views\nRain,007,1711821900,a|b,,9\n")

    (batch,) = read_table(path, ARTICLES)

    assert batch.rows.to_dicts() == [
        {
            "line": 2,
            "id": "007",
            "title": "Rain",
            "tags": ["a", "b"],
            "score": None,
            "published_at": EVENING,
        }
    ]
    assert batch.rows.schema["score"] == pl.Float64
    assert (batch.progress, batch.ignored) == (1, ("views",))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('id,title\n1,"Rain, again"', 2),
        ('\ufeff"id","title"\r\n"1","Rain, again"\r\n', 2),
        ('id,title\r1,"Rain, again"\r', 2),
        ("id;title\n1;Rain, again\n", 2),
        ("id\ttitle\n1\tRain, again\n", 2),
        ("sep=^\nid^title\n1^Rain, again\n", 3),
        ('Our articles, March\n\nid,title\n,\n1,"Rain, again"\n \n', 5),
        (' Id , TITLE \n 1 , "Rain, again"\n', 2),
        (',id,title,\n0,1,"Rain, again",\n', 2),
        ('id,title\nid,title\n1,"Rain, again"\n', 3),
    ],
)
def test_csv_as_people_save_it_reads_like_a_clean_file(text: str, line: int) -> None:
    assert read(saved("a.csv", text)) == ([(line, "1", "Rain, again")], {})


def test_bad_rows_are_named_by_their_true_lines_and_the_others_kept() -> None:
    text = 'id,title,score\n1,"Two\nlines",1\n\n2,,x\n3,Too,many,4\n4,Few\n5,"Open,1\n6,Fine,2\n'

    assert read(saved("a.csv", text)) == (
        [(2, "1", "Two\nlines", 1), (9, "6", "Fine", 2)],
        {
            5: "title is empty; score 'x' is not a number",
            6: "the header has 3 fields, this row 4",
            7: "the header has 3 fields, this row 2",
            8: "a quoted field is not closed, or a quote in it is not doubled",
        },
    )


def test_a_rejection_names_file_line_and_cause() -> None:
    assert str(Rejection("a.csv", 5, "title is empty")) == "a.csv, line 5: title is empty"


def test_a_cell_may_span_any_number_of_lines() -> None:
    body = "A paragraph.\n" * BLOCK_LINES * 60

    rows, _ = read(saved("a.csv", f'id,title,body\n1,A,"{body}"\n2,B,\n'))

    assert rows == [(2, "1", "A", body), (BLOCK_LINES * 60 + 3, "2", "B", None)]


def test_unquoted_tsv_keeps_its_quotation_marks() -> None:
    path = saved("a.tsv", 'id\ttitle\n1\t"No," she said\n')
    assert read(path) == ([(2, "1", '"No," she said')], {})


def test_a_long_file_comes_in_batches_that_agree_on_columns() -> None:
    text = '{"id": 1}\n' * MAX_ROWS + '{"id": 2, "age": 30}\n'

    first, last = read_table(saved("r.jsonl", text), READERS)

    assert (first.rows.height, first.rows.columns) == (MAX_ROWS, ["line", "id", "age"])
    assert last.rows.rows() == [(MAX_ROWS + 1, "2", 30)]
    assert 0.99 < first.progress < last.progress == 1


def test_one_clear_date_settles_day_and_month_for_the_file() -> None:
    path = saved("a.csv", "id,title,published_at\n1,A,01/02/24 08:00\n2,B,30/03/2024 18:05\n")

    rows, _ = read(path)

    assert [row[-1] for row in rows] == [parse_time("2024-02-01T08:00Z"), EVENING]


@pytest.mark.parametrize("others", ["", "2,B,30/03/2024\n3,C,03/30/2024\n"])
def test_day_and_month_are_never_guessed(others: str) -> None:
    path = saved("a.csv", f"id,title,published_at\n1,A,01/02/2024\n{others}")
    with pytest.raises(UserError, match="'01/02/2024' on line 2 could have the day or the month"):
        next(read_table(path, ARTICLES))


@pytest.mark.parametrize(("other", "score"), [("0,5", 1.234), ("0.5", 1234)])
def test_a_column_shows_what_its_commas_mean(other: str, score: float) -> None:
    rows, _ = read(saved("a.csv", f"id;title;score\n1;A;1,234\n2;B;{other}\n"))
    assert [row[-1] for row in rows] == [score, 0.5]


def test_local_times_are_read_in_the_given_zone() -> None:
    path = saved("a.csv", "id,title,published_at\n1,A,2024-3-30 19:05:00\n2,B,2024-10-27 02:30\n")

    rows, rejected = read(path, timezone="Europe/Paris")

    assert rows == [(2, "1", "A", EVENING)]
    assert "clocks change" in rejected[3]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "gb18030"])
def test_another_encoding_must_be_named(encoding: str) -> None:
    path = saved("a.csv", "id,title\n1,Café open\n", encoding)

    assert read(path, encoding=encoding) == ([(2, "1", "Café open")], {})
    with pytest.raises(UserError, match="--encoding"):
        read(path)


def test_a_wrong_byte_at_the_end_stops_the_file_before_any_batch() -> None:
    path = saved("r.csv", "id\n" + "1\n" * 2 * MAX_ROWS + "é\n", "cp1252")
    with pytest.raises(UserError, match="--encoding"):
        next(read_table(path, READERS))


def test_json_lines_keep_the_good_lines() -> None:
    text = '{"id": 7, "title": "A"}\n\n{"id": \n[1]\n{"ID": 8.0, "Title": "B", "extra": {"a": 1}}\n'

    rows, rejected = read(saved("a.ndjson", text))

    assert rows == [(1, "7", "A", None), (5, "8", "B", '{"a":1}')]
    assert list(rejected) == [3, 4]


@pytest.mark.parametrize("shape", ["[%s]", '{"count": 1, "results": [%s]}', "%s"])
def test_json_is_a_list_a_wrapped_list_or_one_row(shape: str) -> None:
    path = saved("a.json", shape % '{"id": "007", "title": "A", "tags": ["x"]}')
    assert read(path) == ([(1, "007", "A", ["x"])], {})


def test_parquet_columns_may_have_types_of_their_own() -> None:
    pl.DataFrame(
        {
            "reader_id": [7.0, None],
            "article_id": [2**62, 1],
            "type": pl.Series(["READ", "read"], dtype=pl.Categorical),
            "time": [datetime(2024, 3, 30, 18, 5, tzinfo=UTC), None],
            "id": [Decimal("12.00"), None],
            "dwell_seconds": pl.Series([1500, None], dtype=pl.Duration("ms")),
        }
    ).write_parquet("e.parquet")
    path = Path("e.parquet").rename("e[1].parquet")

    assert read(path, EVENTS, timezone="Asia/Tokyo") == (
        [(1, "7", str(2**62), "read", EVENING, "12", 1.5)],
        {2: "reader_id is empty"},
    )


def test_a_workbook_is_searched_for_its_table() -> None:
    local = datetime.fromisoformat("2024-03-30 19:05")
    path = workbook(
        Notes=[["Read me first"]],
        March=[[], ["Articles"], ["ID", "Title", "Published at"], [7, "A", local], [], ["008"]],
    )

    assert read(path, timezone="Europe/Paris") == ([(4, "7", "A", EVENING)], {6: "title is empty"})


def test_of_two_fitting_sheets_only_a_name_can_choose() -> None:
    one: list[list[object]] = [["id"], ["a"]]
    other: list[list[object]] = [["id"], ["b"]]

    assert read(workbook(Articles=one, Readers=other), READERS) == ([(2, "b")], {})
    with pytest.raises(UserError, match="'May' and 'June' could each hold"):
        read(workbook(May=one, June=other), READERS)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "id,title\n", "must end in one of .csv"),
        ("a.csv", "", "no header"),
        ("a.csv", "id,headline\n1,A\n", "no column is named title.*'headline'"),
        ("a.csv", "id,title,Title\n1,A,B\n", "two columns are named title"),
        ("a.jsonl", '{"id": 1}\n', "no column is named title"),
        ("a.json", '[\n{"id": }]', "line 2, column 8 is not valid JSON"),
        ("a.json", '{"id": 1}\n{"id": 2}\n', "must be named .jsonl"),
        ("a.jsonl", '[\n {"id": 1, "title": "A"}\n]', "must be named .json"),
        ("a.json", '[{"id": 1, "score": NaN}]', "at 'NaN"),
        ("a.json", "7", "list of objects"),
        ("a.parquet", "id,title\n", "not a sound Parquet file"),
        ("a.xlsx", "id,title\n", "not a sound xlsx workbook"),
    ],
)
def test_an_unreadable_file_gets_one_message(name: str, text: str, message: str) -> None:
    with pytest.raises(UserError, match=f"{name}: .*{message}"):
        read(saved(name, text))


@pytest.mark.parametrize("option", ["timezone", "encoding"])
def test_an_unknown_option_value_is_named(option: str) -> None:
    with pytest.raises(UserError, match=f"--{option} martian"):
        read(saved("a.csv", "id,title\n"), ARTICLES, **{option: "martian"})


def test_a_missing_file_is_named() -> None:
    with pytest.raises(UserError, match=r"a\.csv: No such file"):
        read(Path("a.csv"))


def test_a_file_past_the_limit_is_refused(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(FORMATS, ".json", replace(FORMATS[".json"], max_bytes=1_000_000))
    with pytest.raises(UserError, match=r"limit for \.json files is 1 MB"):
        read(saved("a.json", "[]" + " " * 1_000_000))


def test_a_sheets_rows_keep_their_numbers_wherever_the_table_starts() -> None:
    path = workbook(empty=[], news=[[], [], [None, "id", "title"], [], [None, "007", "Rain"]])
    assert read(path) == ([(5, "007", "Rain")], {})


def test_a_header_may_be_as_wide_as_a_spreadsheet() -> None:
    others = 16_382
    path = saved("a.csv", f"id{',other' * others},title\n1{',' * others},Rain\n")
    assert read(path) == ([(2, "1", "Rain")], {})


def test_digits_may_be_full_width() -> None:
    assert read(saved("a.csv", "id,title,score\n1,A,－１２．５\n")) == ([(2, "1", "A", -12.5)], {})


def test_quotes_that_stay_open_to_the_end_cost_only_their_own_lines() -> None:
    # Each of these lines opens a row that runs to the file's end, which must be read only once.
    rows, rejected = read(saved("a.csv", "id,title\n" + 'a","b\n' * 30_000 + "1,Rain\n"))
    assert (rows, len(rejected)) == ([(30_002, "1", "Rain")], 30_000)


def test_a_parquet_files_name_is_no_pattern() -> None:
    pl.DataFrame({"id": [1], "title": ["Rain"]}).write_parquet("a.parquet")
    assert read(Path("a.parquet").rename("[a]*.parquet")) == ([(1, "1", "Rain")], {})


def test_parquet_is_limited_by_its_largest_row_group(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(parquet, "_GROUP_BYTES", 1_000_000)
    frame = pl.DataFrame({"id": range(40_000), "title": "Rain"})
    frame.write_parquet("small.parquet", row_group_size=10_000)
    frame.write_parquet("large.parquet", row_group_size=40_000)
    assert len(read(Path("small.parquet"))[0]) == 40_000
    with pytest.raises(UserError, match="row group unpacks to more than 1 MB"):
        read(Path("large.parquet"))


def test_a_workbook_is_limited_by_what_it_unpacks_to(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(xlsx, "_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(UserError, match="unpacks to more than 1 MB"):
        read(workbook(news=[["id", "title"], *([n, f"{n:30000}."] for n in range(40))]))


def test_a_full_temporary_folder_is_named(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("newsrec.files.read.TemporaryFile", partial(open, "/dev/full", "r+b"))
    with pytest.raises(UserError, match=r"No space left.*TMPDIR"):
        read(saved("a.csv", "id,title\n1,Rain\n"))
