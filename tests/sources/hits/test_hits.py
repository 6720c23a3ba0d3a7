import json

import polars as pl
import pytest

from newsrec.base.errors import UserError
from newsrec.storage.log import events

START = 1_700_000_000
# One visit: each hit's second, and its page.
VISIT = [(0, "/news/a?utm_source=x"), (10, "/about"), (25, "/news/b/"), (85, "/news/a#top")]
READS = [("a", 0, 10), ("b", 25, 60), ("a", 85, 30)]


def plain():
    return [
        {"client_id": "0.7", "visit": "1", "time": START + second, "page": page}
        for second, page in VISIT
    ]


def universal(integer):
    def hit(second, page, kind="PAGE"):
        place = {"pagePath": page, "hostname": "www.paper.example"}
        return {"time": integer(second * 1000), "type": kind, "page": place}

    hits = [hit(*each) for each in VISIT] + [hit(5, "/news/a", "EVENT")]
    visit = {"fullVisitorId": "88", "clientId": "0.7", "visitId": integer(START)}
    return [visit | {"visitStartTime": integer(START), "hits": hits}]


def ga4(integer):
    def event(second, page, name="page_view"):
        values = {
            "page_location": {"string_value": f"https://paper.example{page}", "int_value": None},
            "ga_session_id": {"string_value": None, "int_value": integer(START)},
        }
        return {
            "event_date": "20231114",
            "event_timestamp": integer((START + second) * 10**6),
            "event_name": name,
            "event_params": [{"key": key, "value": value} for key, value in values.items()],
            "user_pseudo_id": "0.7",
        }

    return [event(*each) for each in reversed(VISIT)] + [event(5, "/news/a", "scroll")]


@pytest.fixture
def load(site, tmp_path):
    for name in "ab":
        site.publish(name, url=f"https://paper.example/news/{name}")

    def run(suffix, *files):
        paths = [tmp_path / f"{number}.{suffix}" for number in range(len(files))]
        for path, rows in zip(paths, files, strict=True):
            if suffix in ("csv", "parquet"):
                getattr(pl.DataFrame(rows), f"write_{suffix}")(path)
            else:
                path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return json.loads(site.run("import", "hits", *paths, "--json"))

    return run


def reads():
    rows = pl.concat(events.as_given()).filter(reader_id="0.7", type="read").sort("time")
    return rows.select("article_id", pl.col("time") // 1000 - START, "dwell_seconds").rows()


@pytest.mark.parametrize(
    ("suffix", "rows"),
    [
        ("csv", plain()),
        ("jsonl", universal(str)),
        ("parquet", universal(int)),
        ("json", ga4(str)),
        ("parquet", ga4(int)),
    ],
)
def test_a_hit_lasts_until_the_visits_next_in_every_form(load, capsys, suffix, rows):
    counts = {"added": 3, "updated": 0, "unchanged": 0, "rejected": 0, "unmatched": 1}
    assert load(suffix, rows) == counts
    assert reads() == READS
    assert "/about" in capsys.readouterr().err
    assert load(suffix, rows) == counts | {"added": 0, "unchanged": 3}


def test_a_visit_may_span_files_and_its_last_hit_has_the_set_default(load, configure):
    configure(last_hit_seconds=7)
    load("csv", plain()[1::2], plain()[::2])
    assert reads() == [*READS[:2], ("a", 85, 7)]


def test_a_bad_row_of_an_export_is_named_and_the_others_are_kept(load, capsys):
    with pytest.raises(UserError, match="rejected"):
        load("jsonl", [*universal(str), {"hits": [], "visitStartTime": "1"}])
    assert "line 2: fullVisitorId is missing" in capsys.readouterr().err
    assert reads() == READS
