"""The peers that the manual sets beside newsrec get the same evidence, and answer by its rules."""

import json
from math import exp, sqrt

import numpy as np
import polars as pl
import pytest

from benchmarks.peers import stan
from benchmarks.peers.__main__ import main
from benchmarks.peers.log import Log
from benchmarks.peers.slates import UNKNOWN, slates
from benchmarks.peers.tuning import earlier_clicks
from newsrec_core.time import DAY, HOUR, MINUTE

NOW = 20_000 * DAY + HOUR


@pytest.fixture(autouse=True)
def uncompiled(monkeypatch):
    """Runs STAN's loops as plain Python, since compiling them takes seconds."""
    for name in ("_overlaps", "_vote"):
        monkeypatch.setattr(stan, name, getattr(stan, name).py_func)


def log_of(events, unpublished=""):
    """Builds a log of articles a to f, from (reader, article, minutes ago, type, request id)."""
    ids = list("abcdef")
    published = [NOW + 1 if id in unpublished else number for number, id in enumerate(ids)]
    rows = [
        (reader, article, NOW - ago * MINUTE, *(rest or ("read", None)))
        for reader, article, ago, *rest in events
    ]
    columns = ["reader_id", "article_id", "time", "type", "request_id"]
    articles = pl.DataFrame({"id": ids, "published_at": published})
    return Log(articles, pl.DataFrame(rows, columns, orient="row"))


def query_of(log, reader, candidates=None):
    asked = pl.DataFrame({"reader_id": [reader], "time": [NOW], "candidates": [candidates]})
    return log.queries(asked)[0]


def slate_of(log, query, **known):
    scores = np.array([known.get(id, UNKNOWN) for id in log.ids])
    [slate] = slates(log, [query], [scores], half_life_minutes=15, idle_minutes=30)
    return "".join(log.ids[article] for article in slate)


def test_stan_weighs_a_vote_by_both_orders_and_by_age_and_sees_nothing_later():
    ann = [("ann", "f", 90), ("ann", "a", 3), ("ann", "b", 2), ("ann", "e", 0)]
    bob = [("bob", "a", 13), ("bob", "b", 12), ("bob", "c", 11), ("bob", "d", 10), ("bob", "e", 0)]
    others = [("cy", "a", 21), ("cy", "d", 20), ("di", "f", 5), ("di", "e", 4), ("di", "b", -1)]
    log = log_of(ann + bob + others)
    settings = {"age_minutes": 60, "gap_minutes": 30, "own_decay": 2, "vote_decay": 3.0}
    like_bob = (1 + exp(-1 / 2)) / sqrt(4) * exp(-10 / 60)
    like_cy = exp(-1 / 2) / sqrt(2) * exp(-20 / 60)
    for neighbours, from_cy in ((1, 0), (9, like_cy * exp(-1 / 3))):
        [votes] = stan.scores(log, [query_of(log, "ann")], neighbours=neighbours, **settings)
        expected = [like_bob * exp(-1 / 3), like_bob * exp(-2 / 3) + from_cy, UNKNOWN, UNKNOWN]
        assert votes[2:].tolist() == pytest.approx(expected)


def test_a_slate_goes_on_by_popularity_then_by_date_without_the_read_or_the_unpublished():
    log = log_of([("ann", "a", 1), ("bob", "c", 5), ("cy", "d", 0)], unpublished="f")
    assert slate_of(log, query_of(log, "ann"), a=3, f=2, b=-1) == "bced"


def test_a_reader_who_is_new_or_has_been_away_gets_what_is_popular_now():
    log = log_of([("ann", "a", 31), ("bob", "b", 60), ("cy", "b", 60), ("di", "c", 1)])
    assert slate_of(log, query_of(log, "ann"), d=1) == "cbfed"
    assert slate_of(log, query_of(log, "newcomer"), d=1) == "cabfed"


def test_all_candidates_are_ordered_with_those_read_last():
    log = log_of([("ann", "a", 1), ("bob", "c", 5)])
    assert slate_of(log, query_of(log, "ann", list("abcd")), a=2, b=1) == "bcda"


def test_settings_are_chosen_on_pages_from_before_the_first_querys_day():
    page = [("a", "impression"), ("b", "impression"), ("b", "read")]
    log = log_of([("ann", id, ago, kind, str(ago)) for ago in (90, 30) for id, kind in page])
    clicks = earlier_clicks(log, query_of(log, "ann", ["a"]), hours=24)
    [query] = clicks.queries
    assert (query.time, query.candidates.tolist()) == (NOW - 90 * MINUTE, [0, 1])
    assert clicks.articles == [[1]] and not len(query.history)


def test_the_command_answers_the_files_of_replay_in_their_order(tmp_path, monkeypatch):
    files = {
        "articles": [{"id": id, "title": id} for id in "abc"],
        "events": [
            {"reader_id": reader, "article_id": id, "type": "read", "time": f"2024-05-0{time}"}
            for reader, id, time in [
                ("bob", "a", "1T23:50"),
                ("bob", "b", "1T23:51"),
                ("cy", "c", "2T00:01"),
                ("ann", "a", "2T00:02"),
            ]
        ],
        "queries": [
            {
                "query_id": "1",
                "reader_id": "ann",
                "time": "2024-05-02T00:04",
                "candidates": list("xcb"),
            },
            {"query_id": "2", "reader_id": "ann", "time": "2024-05-02T00:03"},
        ],
    }
    arguments = ["peers", "stan", "--out", str(out := tmp_path / "out.jsonl")]
    for name, rows in files.items():
        (path := tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
        arguments += [f"--{name}", str(path)]
    monkeypatch.setattr("sys.argv", arguments)
    main()
    assert [json.loads(line) for line in out.read_text().splitlines()] == [
        {"query_id": "1", "article_ids": ["b", "c", "x"]},
        {"query_id": "2", "article_ids": ["b", "c"]},
    ]
