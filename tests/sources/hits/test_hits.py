import gzip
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
                lines = "".join(json.dumps(row) + "\n" for row in rows).encode()
                path.write_bytes(gzip.compress(lines) if suffix.endswith("gz") else lines)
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


# One reader's events in GA4: the visit, the second, the event, its page, and its milliseconds.
ENGAGEMENT = [
    (1, 0, "page_view", "/news/a", None),
    (1, 9, "scroll", "/news/a#more", 8_500),
    (1, 9, "scroll", "/news/a#more", 8_500),  # also in the intraday table
    (1, 50, "user_engagement", "/news/a", 40_000),
    (1, 50, "session_start", "/news/a", 40_000),
    (1, 60, "user_engagement", "/news/b", 9_000),  # another tab
    (2, 100, "page_view", "/news/b", None),
    (2, 104, "user_engagement", "/news/b", 4_000),
    (2, 110, "page_view", "/news/b?page=2", 6_000),  # spent on the page before
    (2, 130, "user_engagement", "/news/b?page=2", 12_000),
    (3, 200, "page_view", "/news/a", 3),
    (4, 300, "page_view", "/news/b", 95_000),
]


def engagement(*, nested):
    for visit, second, name, page, milliseconds in ENGAGEMENT:
        event = {"event_timestamp": (START + second) * 10**6 + 999, "event_name": name}
        given = {"ga_session_id": visit, "page_location": page}
        given["engagement_time_msec"] = milliseconds
        if nested:
            values = {
                key: {"string_value" if isinstance(value, str) else "int_value": str(value)}
                for key, value in given.items()
                if value
            }
            given = {"event_params": [{"key": k, "value": value} for k, value in values.items()]}
        yield event | given | {"user_pseudo_id": "0.7"}
    yield event | given | {"user_pseudo_id": None}


@pytest.mark.parametrize(("suffix", "nested"), [("json.gz", True), ("csv", False)])
def test_a_visits_last_hit_lasts_as_long_as_ga4_saw_it_read(load, suffix, nested):
    rows = list(engagement(nested=nested))
    counts = {"added": 5, "updated": 0, "unchanged": 0, "rejected": 0, "unmatched": 0}
    assert load(suffix, rows[:2], rows[2:]) == counts
    assert load(suffix, rows, rows) == counts | {"added": 0, "unchanged": 10}
    dwell = [("a", 0, 48.5), ("b", 100, 10), ("b", 110, 12), ("a", 200, 30), ("b", 300, 95)]
    assert reads() == dwell


def test_a_file_of_ones_own_may_give_each_hits_engagement(load):
    load("csv", [hit | {"engagement_time_msec": 500} for hit in plain()])
    assert reads() == [*READS[:2], ("a", 85, 0.5)]


def test_names_of_events_that_are_not_ga4s_drop_no_hit(load):
    load("csv", [hit | {"event_name": "Page Viewed"} for hit in plain()])
    assert reads() == READS
