"""Files that have their own columns, nest their values, or are gzipped."""

import gzip
import json
import shlex
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from newsrec.articles import file_rows
from newsrec.base.errors import UserError
from newsrec.files.columns import EVENTS, FOLLOWS
from newsrec.files.formats import FORMATS, format_of
from newsrec.files.options import mapped
from newsrec.files.read import read_table

ARTICLES = file_rows.TABLE
EVENING = 1_711_821_900_000  # 2024-03-30T18:05:00Z


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, content):
    """Saves text as it is, or rows in the format that the name gives."""
    path = Path(name)
    if isinstance(content, str):
        path.write_text(content, "utf-8")
    elif path.suffix == ".json":
        path.write_text(json.dumps({"results": content}))
    else:
        writer = {".jsonl": "ndjson", ".xlsx": "excel"}.get(path.suffix, path.suffix[1:])
        getattr(pl.DataFrame(content), f"write_{writer}")(path)
    return path


def with_options(table, options):
    words = shlex.split(options)
    given = {name: [] for name in ("--map", "--set", "--header")}
    for name, value in zip(words[::2], words[1::2], strict=True):
        given[name].append(value)
    return mapped(table, given["--map"], given["--set"], *given["--header"], zone="Europe/Paris")


def read(path, options="", table=ARTICLES):
    """Returns the good rows, and the bad rows' causes by line."""
    batches = list(read_table(path, with_options(table, options)))
    rows = [row for batch in batches for row in batch.rows.drop("line").to_dicts()]
    return rows, {bad.line: bad.cause for batch in batches for bad in batch.rejected}


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "json", "parquet", "xlsx"])
def test_columns_are_renamed_swapped_replaced_and_set_in_every_format(suffix):
    row = {"Story No": 7, "id": "x", "title": "Later", "summary": "Rain", "language": "?"}
    options = """
        --map story_no=ID --map title=summary --map summary=title
        --set Language=en --set tags=a|b --set 'published_at=2024-03-30 19:05'
    """
    expected = {"id": "7", "title": "Rain", "summary": "Later", "language": "en"}
    expected |= {"tags": ["a", "b"], "published_at": EVENING}
    assert read(saved(f"a.{suffix}", [row]), options) == ([expected], {})


def test_a_column_may_fill_two_or_none():
    path = saved("a.csv", "url,title,kind\n/rain,Rain,opinion\n")
    rows, _ = read(path, "--map url=id --map url=url --map kind=-")
    assert rows == [{"id": "/rain", "title": "Rain", "url": "/rain"}]


def test_a_header_of_their_names_is_found_under_a_title():
    path = saved("a.csv", "Export;title\n\nNr.;Überschrift\n7;Regen, wieder\n")
    rows, _ = read(path, "--map nr.=id --map ÜBERSCHRIFT=title")
    assert rows == [{"id": "7", "title": "Regen, wieder"}]


def test_a_header_can_be_given_to_a_file_that_has_none():
    path = saved("a.tsv", 'N1\tcity\t"No," she said, twice\nN2\tcity\tRain\n')
    with pytest.raises(UserError, match=r"has 'N1', 'city', .*\n.*with --header"):
        read(path)
    rows, _ = read(path, "--header id,-,title")
    assert rows == [{"id": "N1", "title": '"No," she said, twice'}, {"id": "N2", "title": "Rain"}]
    with pytest.raises(UserError, match="has 2 names, but the first row has 4"):
        read(saved("b.tsv", "N1\tcity\tRain\t\n"), "--header id,title")
    with pytest.raises(UserError, match="use --map, not --header"):
        read(saved("a.json", "[]"), "--header id,title")


@pytest.mark.parametrize("suffix", ["jsonl", "json", "parquet"])
def test_a_dotted_path_leads_into_objects_and_lists(suffix):
    people, topics = [{"name": "Mira Holt"}, {"name": "Tom Reed"}], [{"t": "city"}, {"t": "rail"}]
    rows = [
        {"meta": {"docId": 7}, "head.line": "Rain", "people": people, "topics": topics},
        {"meta": {"docId": 8}, "head.line": "Sun", "people": [], "topics": None},
    ]
    options = """
        --map meta.doc_id=id --map head.line=title --map people.name=author
        --map topics.t=tags --map topics.0.t=category
    """
    path, named = saved(f"a.{suffix}", rows), {"author": "Mira Holt, Tom Reed"}
    assert read(path, options)[0] == [
        {"id": "7", "title": "Rain", "category": "city", "tags": ["city", "rail"]} | named,
        {"id": "8", "title": "Sun", "category": None, "tags": None, "author": None},
    ]
    with pytest.raises(UserError, match=r"'meta\.number', which this file lacks"):
        read(path, "--map meta.number=id --map head.line=title")


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_a_list_of_articles_is_an_event_each(suffix):
    rows = [
        {"reader_id": 1, "clicked": [7, 8], "seconds": [5, 6], "device": "phone"},
        {"reader_id": 2, "clicked": [], "seconds": [], "device": "phone"},
        {"reader_id": 3, "clicked": [7, 8], "seconds": [5, 6, 7], "device": "phone"},
    ]
    options = "--map clicked=article_id --map seconds=dwell_seconds --set type=read"
    events, rejected = read(saved(f"a.{suffix}", rows), options, EVENTS)
    assert [tuple(event.values()) for event in events] == [
        ("1", "7", "read", 5, "phone"),
        ("1", "8", "read", 6, "phone"),
    ]
    assert list(rejected) == [3]
    assert "dwell_seconds is a list of 3 values" in rejected[3]


@pytest.mark.parametrize(
    ("value", "outcome"),
    [
        ({"rendered": "Pool reopens", "raw": "x"}, "Pool reopens"),
        (["Pool reopens"], "Pool reopens"),
        ('{"rendered": "text stays text"}', '{"rendered": "text stays text"}'),
        ({"rendered": ""}, "title is empty"),
        ({"rendered": "", "protected": True}, "title is protected by a password"),
        ({"rendered": {"en": "Pool"}}, "title is an object, not one value"),
        (
            {"kicker": "City", "main": "Pool"},
            "title is an object, not one value; pick one, as with --map title.main=title",
        ),
        (
            ["Pool", "Bad"],
            "title is a list of 2 values, not one; pick one, as with --map title.0=title",
        ),
    ],
)
def test_an_object_or_a_list_is_never_stored_as_its_json(value, outcome):
    rows, rejected = read(saved("a.json", [{"id": 1, "title": value}, {"id": 2, "title": "Sun"}]))
    assert [*rejected.values(), *(row["title"] for row in rows)] == [outcome, "Sun"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--map name", "must be THEIRS=OURS"),
        ("--map name=titel", "no column titel. Did you mean title"),
        ("--map title=name", "comes first, as in --map name=title"),
        ("--map nane=title", "names 'nane', which this file lacks.*Did you mean 'name'"),
        ("--map name=title --map id=title", "both give title"),
        ("--map name=title --set title=A", "both give title"),
        ("--set access", "must be COLUMN=VALUE"),
        ("--set access=gold", "access is not one of free, paywall"),
        ("--set category=", "category is empty"),
        ("--set url=/a", "no two articles can have the same url"),
        ("--map status=-", "status marks drafts"),
        ("--map name=title --map id=status --map id=id", "replace this file's own status"),
    ],
)
def test_a_wrong_option_gets_one_message(options, message):
    with pytest.raises(UserError, match=message):
        read(saved("a.csv", "id,name,status\n1,Rain,draft\n"), options)


@pytest.mark.parametrize(
    ("table", "text", "options"),
    [
        (
            EVENTS,
            "Clicks\n\nsession_id;user_id;click_article_id;click_timestamp\n1;7;3;1711821900",
            "--map user_id=reader_id --map click_article_id=article_id "
            "--map click_timestamp=time --set type=read",
        ),
        (
            ARTICLES,
            "Headline,Link,Author URL,Workflow State\nRain,/rain,/mira,draft",
            "--map Headline=title --map Link=url --map 'Workflow State=status' --map Link=id",
        ),
        (FOLLOWS, "followee,follower\n1,2", "--map follower=reader_id --map followee=followed_id"),
    ],
)
def test_a_refusal_suggests_options_that_work(table, text, options):
    with pytest.raises(UserError) as refusal:
        read(saved("a.csv", text), "", table)
    assert str(refusal.value).splitlines()[-1].strip() == options
    rows, rejected = read(Path("a.csv"), options, table)
    assert (len(rows), rejected) == (1, {})


def test_no_option_is_suggested_to_someone_who_has_none():
    with pytest.raises(UserError, match=r"'headline'\.$"):
        next(read_table(saved("a.csv", "id,headline\n1,Rain\n"), ARTICLES))


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("status,x", ""),
        ("status,x", "--map status=category"),
        ("stage,x", "--map stage=status"),
        ("stage,status", "--map stage=status --map status=category"),
        ("x,y", "--set status=draft"),
    ],
)
def test_a_draft_stays_a_draft_however_its_columns_are_mapped(header, options):
    path = saved("a.csv", f"id,name,{header}\n1,Rain,draft,live\n")
    (batch,) = read_table(path, with_options(ARTICLES, f"--map name=title {options}"))
    [(_, row)], _ = file_rows.rows_of(batch.rows)
    assert row["status"] == "unpublished"


def test_a_column_that_may_mark_drafts_has_to_be_mapped_or_left_out():
    path = saved("a.csv", "id,name,Article Status\n1,Rain,draft\n")
    with pytest.raises(UserError, match="add --map 'Article Status=status'"):
        read(path, "--map name=title")
    assert read(path, "--map name=title --map articlestatus=-")[0] == [{"id": "1", "title": "Rain"}]


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "json"])
def test_a_gzipped_file_reads_like_the_plain_one(suffix):
    plain = saved(f"a.{suffix}", [{"id": "007", "title": "Été"}]).read_bytes()
    # Some programs write a file as several members.
    Path(f"a.{suffix}.GZ").write_bytes(gzip.compress(plain[:9]) + gzip.compress(plain[9:]))
    assert read(Path(f"a.{suffix}.GZ")) == ([{"id": "007", "title": "Été"}], {})


PACKED = gzip.compress(b"id,title\n1,Rain\n", mtime=0)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv.gz", PACKED[:-9], "cut short"),
        ("a.csv.gz", PACKED[:-8] + bytes(8), "damaged"),
        ("a.csv.gz", b"id,title\n1,Rain\n", "not gzipped"),
        ("a.csv", PACKED, "must end in .gz"),
        ("a.gz", PACKED, "must end in one of"),
        ("a.xlsx.gz", PACKED, "Unpack it first"),
    ],
    ids=["cut", "damaged", "false", "unnamed", "no format", "workbook"],
)
def test_a_bad_gzip_is_refused_before_any_row(name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(UserError, match=f"{name}: .*{message}"):
        next(read_table(Path(name), ARTICLES))


def test_a_formats_limit_holds_once_unpacked(monkeypatch):
    monkeypatch.setitem(FORMATS, ".json", replace(FORMATS[".json"], max_bytes=1_000_000))
    Path("a.json.gz").write_bytes(gzip.compress(b"[]" + b" " * 1_000_000))
    with pytest.raises(UserError, match="unpacks to more than 1 MB"):
        read(Path("a.json.gz"))


def test_an_export_is_never_named_as_if_gzipped():
    with pytest.raises(UserError, match="must end in one of"):
        format_of(Path("a.csv.gz"))
