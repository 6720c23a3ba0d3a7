import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from newsrec.articles.fields import ARTICLES
from newsrec.base.errors import UserError
from newsrec.base.time import EARLIEST, LATEST
from newsrec.files.columns import READERS, Column, Table
from newsrec.files.formats import FORMATS, xlsx
from newsrec.files.frames import dtype
from newsrec.files.read import read_table
from newsrec.files.values import NO_BREAK_SPACE
from newsrec.files.write import write_table

AWKWARD = [
    *("=1+1", "'=1+1", "''@a", "'Tis", "'", "-", "+1", "007", "1e5", "NULL", "TRUE", "1/2/24"),
    *('"', 'a,"b";\tc|d', "a\r\nb", "a\rb", "_x000D_", "<r>&</r>", "\ufeffa", "a\x01", "新闻😀"),
]
TEXT = st.lists(
    st.sampled_from([*AWKWARD, " ", "\n"]) | st.characters(codec="utf-8", min_codepoint=1),
    min_size=1,
    max_size=3,
).map("".join)
BODY = TEXT.filter(str.strip)
TRIMMED = BODY.map(str.strip)
NAME = TRIMMED.map(lambda text: re.sub(NO_BREAK_SPACE, " ", text))  # as a name is stored
ARTICLE = st.fixed_dictionaries(
    {
        "id": TRIMMED.filter(str.isprintable),
        "title": TRIMMED,
        "body": st.none() | BODY,
        "tags": st.none() | st.lists(NAME, max_size=3),
        "score": st.none() | st.just(1.234) | st.floats(-1e308, 1e308),
        "published_at": st.none() | st.integers(EARLIEST, LATEST),
        "extra": st.sampled_from([None, "{}", '{"a":[1,"é",null]}']),
    }
)


def articles(rows: list[dict[str, Any]]) -> pl.DataFrame:
    schema = {column.name: dtype(column) for column in ARTICLES.columns if column.name in rows[0]}
    return pl.DataFrame(rows, schema=schema)


def read_back(path: Path, table: Table = ARTICLES) -> pl.DataFrame:
    batches = list(read_table(path, table))
    assert [bad for batch in batches for bad in batch.rejected] == []
    return pl.concat(batch.rows for batch in batches).drop("line")


@pytest.mark.slow
@pytest.mark.parametrize("suffix", FORMATS)
@settings(max_examples=10, derandomize=True, deadline=None, database=None)
@given(rows=st.lists(ARTICLE, min_size=1, max_size=6))
def test_what_is_written_reads_back_identically(
    tmp_path_factory: pytest.TempPathFactory, suffix: str, rows: list[dict[str, Any]]
) -> None:
    path = tmp_path_factory.mktemp("out") / f"articles{suffix}"
    frame = articles(rows)

    assert write_table(path, ARTICLES, frame.iter_slices(2)) == len(rows)
    assert_frame_equal(read_back(path), frame, check_exact=True)


@pytest.mark.parametrize("suffix", FORMATS)
def test_awkward_text_survives(tmp_path: Path, suffix: str) -> None:
    path = tmp_path / f"articles{suffix}"
    frame = articles([{"id": "007", "title": text, "body": f" {text}\n"} for text in AWKWARD])

    write_table(path, ARTICLES, [frame])

    assert_frame_equal(read_back(path), frame)


@pytest.mark.parametrize("suffix", FORMATS)
def test_no_rows_make_a_file_that_reads_as_none(tmp_path: Path, suffix: str) -> None:
    path = tmp_path / f"readers{suffix}"

    assert write_table(path, READERS, []) == 0
    assert list(read_table(path, READERS)) == []


def test_times_are_iso_in_utc(tmp_path: Path) -> None:
    frame = articles([{"id": "1", "title": "A", "published_at": ms} for ms in (0, 20)])

    write_table(tmp_path / "a.csv", ARTICLES, [frame])

    assert (tmp_path / "a.csv").read_text() == (
        "id,title,published_at\n1,A,1970-01-01T00:00:00Z\n1,A,1970-01-01T00:00:00.020Z\n"
    )


def test_a_list_of_scores_stays_numbers(tmp_path: Path) -> None:
    table = Table("lists", (Column("scores", "list"),))

    write_table(tmp_path / "a.jsonl", table, [pl.DataFrame({"scores": [[0.5, 2.0]]})])

    assert (tmp_path / "a.jsonl").read_text() == '{"scores":[0.5,2.0]}\n'


def test_text_is_never_a_formula_in_a_spreadsheet(tmp_path: Path) -> None:
    titles = ["=1+1", "+1", "-1", "@A1", "'Tis"]
    frame = articles([{"id": "1", "title": title, "score": -1.0} for title in titles])

    write_table(tmp_path / "a.csv", ARTICLES, [frame])
    write_table(tmp_path / "a.xlsx", ARTICLES, [frame])

    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [row["title"] for row in rows] == ["'=1+1", "'+1", "'-1", "'@A1", "'Tis"]
    assert rows[0]["score"] == "-1.0"
    with ZipFile(tmp_path / "a.xlsx") as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")


def failing_frames() -> Iterator[pl.DataFrame]:
    yield articles([{"id": "1", "title": "A"}])
    raise RuntimeError("the store went away")


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path: Path, suffix: str) -> None:
    path = tmp_path / f"articles{suffix}"
    path.write_text("old")

    with pytest.raises(RuntimeError):
        write_table(path, ARTICLES, failing_frames())

    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_what_a_killed_export_left_goes_with_the_next_one(tmp_path: Path) -> None:
    (left := tmp_path / ".newsrec-killed.partial").mkdir()
    (left / "draft.csv").write_text("id\nann\n")

    write_table(tmp_path / "r.csv", READERS, [])

    assert [file.name for file in tmp_path.iterdir()] == ["r.csv"]


@pytest.mark.parametrize(("name", "message"), [("a.xls", "must end in"), ("no/a.csv", "No such")])
def test_a_bad_path_is_refused_before_any_work(tmp_path: Path, name: str, message: str) -> None:
    frames = failing_frames()

    with pytest.raises(UserError, match=message):
        write_table(tmp_path / name, ARTICLES, frames)

    assert next(frames).height == 1


def test_xlsx_refuses_text_that_it_would_cut(tmp_path: Path) -> None:
    frame = articles([{"id": "long", "title": "A", "body": "😀" * 16_384}])
    with pytest.raises(UserError, match="body of 'long' is longer"):
        write_table(tmp_path / "a.xlsx", ARTICLES, [frame])


def test_xlsx_refuses_rows_that_it_would_drop(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 3)
    frame = pl.DataFrame({"id": ["a", "b", "c"]})

    assert write_table(tmp_path / "a.xlsx", READERS, [frame.head(2)]) == 2
    with pytest.raises(UserError, match="ends at 3 rows"):
        write_table(tmp_path / "a.xlsx", READERS, [frame])
