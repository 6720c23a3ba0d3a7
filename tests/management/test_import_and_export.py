"""`import` and `export` on a site's stores. The formats' own details are in tests/files."""

import json

import pytest

from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.files.times import parse_time
from newsrec_core.time import DAY, HOUR, MINUTE

ROWS = {
    "articles": [
        {
            "id": "007",
            "title": "=1+1 新闻",
            "body": 'Line one,\n"line two"',
            "category": "city",
            "keywords": ["tide", "harbour, old"],
            "score": 0.5,
            "published_at": "2024-03-30T18:05:00.250Z",
            "expires_at": "9999-12-31T00:00:00Z",
            "extra": {"paid": True},
        },
        {
            "id": "a/b",
            "title": "Withdrawn",
            "published_at": "2024-03-29T00:00:00Z",
            "withdrawn_at": "2024-03-30T00:00:00Z",
        },
    ],
    "events": [
        {
            "reader_id": "042",
            "article_id": "007",
            "type": "read",
            "time": "2024-03-30T19:00:00Z",
            "id": "-1",
            "dwell_seconds": 1.5,
            "position": 2,
        },
        {"reader_id": "042", "article_id": "later", "type": "like", "time": "2024-03-30T20:00:00Z"},
    ],
    "readers": [
        {"id": "042", "age": 22, "gender": "female", "timezone": "Asia/Tokyo"},
        {"id": "bob", "email": "bob@news.example"},
    ],
}
NOTHING = {"added": 0, "updated": 0, "unchanged": 0, "rejected": 0}


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def load(site, kind, *arguments):
    return json.loads(site.run("import", kind, *arguments, "--json"))


def exported(site, kind, path):
    site.run("export", kind, "--out", path)
    rows = json.loads(path.read_text(encoding="utf-8"))
    return [{name: value for name, value in row.items() if value is not None} for row in rows]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "json", "parquet", "xlsx"])
def test_an_export_fills_an_empty_site_with_the_same_rows(site, empty_stores, file, suffix):
    paths = {kind: file(f"{kind}.json", rows) for kind, rows in ROWS.items()}
    for kind, path in paths.items():
        assert load(site, kind, path) == NOTHING | {"added": 2}
        site.run("export", kind, "--out", path.with_suffix(f".out.{suffix}"))
    empty_stores()
    for kind, path in paths.items():
        assert load(site, kind, path.with_suffix(f".out.{suffix}")) == NOTHING | {"added": 2}
        assert load(site, kind, path) == NOTHING | {"unchanged": 2}
        rows = exported(site, kind, path)
        if kind == "events":
            assert rows[1].pop("id")  # made from its facts
        assert sorted(rows, key=str) == sorted(ROWS[kind], key=str)


@pytest.mark.parametrize("kind", ROWS)
def test_an_empty_site_exports_a_file_that_imports(site, tmp_path, kind):
    for suffix in ("csv", "jsonl", "parquet", "xlsx"):
        site.run("export", kind, "--out", path := tmp_path / f"empty.{suffix}")
        assert load(site, kind, path) == NOTHING


def test_a_bad_row_is_named_and_the_others_are_kept(site, file, capsys):
    path = file("events.csv", "reader_id,article_id,type\nann,a,read\nbob,a,click\ncat,a,like\n")
    with pytest.raises(UserError, match="Rows rejected: 1"):
        site.run("import", "events", path)
    assert f"{path}, line 3: type 'click' is not one of" in capsys.readouterr().err
    kept = exported(site, "events", path.with_suffix(".json"))
    assert [row["reader_id"] for row in kept] == ["ann", "cat"]


def test_a_file_that_cannot_be_read_stops_no_other(site, file, tmp_path):
    with pytest.raises(UserError, match=r"missing\.csv"):
        site.run("import", "articles", tmp_path / "missing.csv", file("a.csv", "id,title\na,A\n"))
    assert site.get("/articles/a")["title"] == "A"


def test_rows_without_a_time_change_nothing_an_hour_later(site, file, pass_time):
    paths = {
        "articles": file("articles.csv", "id,title\na,First\na,Second\n"),
        "events": file("events.csv", "reader_id,article_id,type\nann,a,read\nann,a,read\n"),
    }
    for kind, repeat in (("articles", "superseded"), ("events", "unchanged")):
        assert load(site, kind, paths[kind]) == NOTHING | {"added": 1, repeat: 1}
    before = site.get("/articles/a")
    pass_time(HOUR)
    assert load(site, "articles", paths["articles"]) == NOTHING | {"unchanged": 1, "superseded": 1}
    assert load(site, "events", paths["events"]) == NOTHING | {"unchanged": 2}
    assert (before["title"], before["version"]) == ("Second", 1)
    assert site.get("/articles/a")["published_at"] == before["published_at"]


def test_a_file_updates_only_the_columns_that_it_has(site, file):
    site.publish("a", category="city", publisher="Echo")
    site.profile("ann", age=30, region="north")
    assert load(site, "articles", file("a.csv", "id,title,category\na,New,\n"))["updated"] == 1
    assert load(site, "readers", file("r.csv", "id,age\nann,31\n"))["updated"] == 1
    article, reader = site.get("/articles/a"), site.get("/readers/ann")
    assert (article["title"], article["category"], article["publisher"]) == ("New", None, "Echo")
    assert (reader["age"], reader["region"]) == (31, "north")


def test_as_of_moves_every_time_once(site, file, pass_time):
    paths = {kind: file(f"{kind}.json", ROWS[kind]) for kind in ("articles", "events")}
    as_of, now = ("--as-of", "2024-03-30T21:05:00Z"), clock.now()
    for kind, path in paths.items():
        load(site, kind, path, *as_of)
    pass_time(DAY)
    for kind, path in paths.items():
        assert load(site, kind, path, *as_of) == NOTHING | {"unchanged": 2}
    assert load(site, "events", paths["events"]) == NOTHING | {"unchanged": 2}
    published = parse_time(site.get("/articles/007")["published_at"], "UTC")
    read = parse_time(exported(site, "events", paths["events"])[0]["time"], "UTC")
    assert [now - published, now - read] == pytest.approx([180 * MINUTE, 125 * MINUTE], abs=MINUTE)


def test_a_site_knows_its_own_export_of_events_that_were_moved(site, file):
    path = file("events.json", ROWS["events"])
    load(site, "events", path, "--as-of", "2024-03-30T21:05:00Z")
    site.run("export", "events", "--out", path)
    assert load(site, "events", path) == NOTHING | {"unchanged": 2}


def test_a_bad_as_of_imports_nothing(site, file):
    with pytest.raises(UserError, match="--as-of teatime"):
        site.run("import", "articles", file("a.csv", "id,title\na,A\n"), "--as-of", "teatime")
    assert site.http.get("/articles/a").status_code == 404


def test_imported_reads_are_left_out_as_soon_as_the_command_returns(site, file):
    first, second, third = site.stock(3)
    site.send(("ann", first, "read"))
    load(site, "events", file("events.csv", f"reader_id,article_id,type\nann,{second},read\n"))
    assert site.ids("ann") == [third]


def test_a_databases_nulls_neither_correct_nor_retract(site, file):
    rows = "id,title,correction,retraction,access\na,A,NULL,\\N,NULL\nb,B,\\N,NULL,free\n"
    site.run("import", "articles", file("a.csv", rows))
    site.settle()
    assert sorted(site.ids("ann")) == ["a", "b"]
    assert not site.get("/articles/a").get("correction")


def test_a_file_with_its_own_columns_is_mapped_and_what_is_left_is_named(site, file, capsys):
    path = file("clicks.csv", "user,item,device_type\n7,301,phone\n")
    options = ("--map", "user=reader_id", "--map", "item=article_id", "--set", "type=read")
    assert load(site, "events", path, *options) == NOTHING | {"added": 1}
    assert "may read some of them: --map device_type=device" in capsys.readouterr().err
    (event,) = exported(site, "events", path.with_suffix(".json"))
    assert event.items() >= {"reader_id": "7", "article_id": "301", "type": "read"}.items()


@pytest.mark.parametrize(
    ("kind", "option", "message"),
    [
        ("feed", "--map=a=title", "A feed has no columns for --map"),
        ("page", "--set=status=published", "no column status"),
        ("events", "--site=https://example.com", "--site is for"),
        ("articles", "--set=status=perhaps", "--set status 'perhaps' doesn't say"),
    ],
)
def test_an_option_that_a_kind_cannot_take_is_refused(site, kind, option, message):
    with pytest.raises(UserError, match=message):
        site.run("import", kind, "unread.xml", option)


def test_a_cmss_answer_takes_set_and_is_read_as_a_table_once_mapped(site, file):
    texts = {"title": {"rendered": "Pool &amp; spa"}, "content": {"rendered": "<p>Open.</p>"}}
    post = {"id": 7, "date": "2024-03-30T18:05:00", "link": "https://wp.example/7/", **texts}
    load(site, "articles", file("a.json", [post]), "--set", "publisher=Echo")
    expected = {"title": "Pool & spa", "body": "Open.", "publisher": "Echo"}
    assert site.get("/articles/7").items() >= expected.items()
    load(site, "articles", file("b.json", [post | {"id": 8}]), "--map", "content=summary")
    assert site.get("/articles/8").items() >= {"title": "Pool & spa", "summary": "Open."}.items()
