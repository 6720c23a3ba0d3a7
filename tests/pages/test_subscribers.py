"""Walls, registrations and subscriptions by every way in and out, and who is a subscriber."""

import pytest

from newsrec.accounts import readers as accounts
from newsrec.base import clock
from newsrec.base.config import config, policy
from newsrec.base.errors import UserError
from newsrec.files.columns import CONVERSION_TYPES, EVENT_TYPES
from newsrec.management.files import FileReader
from newsrec.pages import readers, subscribers
from newsrec.storage import redis
from newsrec.storage.log import events, trimming
from newsrec.training.replay.site_dataset import dataset_from_log
from newsrec.training.replay.timeline import Timeline
from newsrec_core.event import CONVERSIONS, EventType
from newsrec_core.time import DAY, HOUR

SUBSCRIBES = {"reader_id": "ann", "type": "subscribe"}


def is_subscriber(reader_id="ann"):
    return readers.current([reader_id])[0].is_subscriber


def by_token(site, reader_id, *sent):
    token = site.http.post(f"/readers/{reader_id}/token").json()["token"]
    rows = [each | {"reader_id": reader_id} for each in sent]
    return site.http.post("/events", json=rows, headers={"Authorization": f"Bearer {token}"}).json()


@pytest.fixture
def load(site, tmp_path):
    def run(kind, text, *options):
        (path := tmp_path / f"{kind}.csv").write_text(text)
        return site.run("import", kind, path, *options)

    return run


def test_a_subscription_counts_at_once_and_outlasts_retention_and_redis(site):
    site.stock(3)
    site.send(("ann", "a000", "paywall"), {"reader_id": "ann", "type": "register"})
    assert not is_subscriber()
    site.send(SUBSCRIBES, ("bob", "a000", "read"))
    assert is_subscriber()
    assert site.ids("ann")
    site.settle()
    assert trimming.trim_events(clock.now() + DAY) == 2
    redis.client().flushall()
    assert is_subscriber()
    assert site.get("/readers/ann")["subscriber"] is True


@pytest.mark.parametrize("kind", ["read", "paywall"])
@pytest.mark.parametrize("article", [{}, {"article_id": None}, {"article_id": " "}])
def test_other_events_still_need_an_article(site, kind, article):
    answer = site.http.post("/events", json=[SUBSCRIBES, SUBSCRIBES | {"type": kind} | article])
    assert answer.status_code == 400
    assert "article_id" in answer.text
    assert events.last_sequence() == 0


def test_the_latest_word_stands(site, pass_time):
    site.profile("ann", subscriber=True)
    site.profile("ann", age=30)
    assert is_subscriber()
    site.profile("ann", subscriber=False)
    site.send(SUBSCRIBES | {"time": clock.now() - HOUR})
    site.profile("ann", subscriber=True, subscriber_as_of=clock.now() - HOUR)
    assert (is_subscriber(), subscribers.is_proven("ann")) == (False, False)
    pass_time(HOUR)
    site.send(SUBSCRIBES)
    assert (is_subscriber(), subscribers.is_proven("ann")) == (True, True)


def test_a_browsers_word_proves_nothing_and_one_networks_weight_is_bounded(site):
    ids = site.stock(60)
    added = by_token(site, "ann", SUBSCRIBES, *(SUBSCRIBES | {"article_id": id} for id in ids))
    assert added["added"] == 61
    assert (is_subscriber(), subscribers.is_proven("ann")) == (True, False)
    assert site.get("/readers/ann")["subscriber"] is None
    assert 1 < events.of_readers(["ann"])["weight"].sum() <= config().network_readers


@pytest.mark.parametrize(("first", "then"), [("ann", "anon"), ("anon", "ann")])
def test_a_merge_keeps_the_later_word(site, pass_time, first, then):
    site.profile(first, subscriber=True)
    pass_time(HOUR)
    site.profile(then, subscriber=False)
    accounts.merge("anon", "ann")
    assert site.get("/readers/ann")["subscriber"] is False


def test_a_subscription_is_merged_downloaded_and_erased(site):
    site.send(SUBSCRIBES | {"reader_id": "anon"})
    accounts.merge("anon", "ann")
    assert (is_subscriber("anon"), is_subscriber()) == (False, True)
    held = accounts.download("ann")
    assert [(e["type"], e["article_id"]) for e in held["events"]] == [("subscribe", None)]
    assert held["profile"]["subscriber"] is True
    accounts.erase("ann")
    assert (is_subscriber(), subscribers.is_proven("ann")) == (False, False)


def test_a_file_of_subscriptions_needs_no_articles(load):
    assert "1 added" in load("events", "reader_id\nann\n", "--set", "type=subscribe")
    with pytest.raises(UserError, match="Rows rejected: 1"):
        load("events", "reader_id,type\nbob,Subscribe\ncy,read\n")
    assert [is_subscriber(id) for id in ("ann", "bob", "cy")] == [True, True, False]
    with pytest.raises(UserError, match="--map item=article_id"):
        load("events", "reader_id,item,type\nann,a,read\n")


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_exports_are_read_back_whole(site, load, empty_stores, tmp_path, suffix):
    site.send(SUBSCRIBES, SUBSCRIBES | {"reader_id": "bob", "time": clock.now() - HOUR})
    load("readers", "id,subscriber\nbob,no\ncy,TRUE\ndi,\n")
    ids = ("ann", "bob", "cy", "di")
    before = [site.get(f"/readers/{id}") for id in ids]
    assert [each["subscriber"] for each in before] == [True, False, True, None]
    for kind in ("readers", "events"):
        site.run("export", kind, "--out", tmp_path / f"out-{kind}.{suffix}")
    empty_stores()
    for kind, count in (("readers", 4), ("events", 2)):
        assert f"{count} added" in site.run("import", kind, tmp_path / f"out-{kind}.{suffix}")
    assert [site.get(f"/readers/{id}") for id in ids] == before


def test_replay_from_files_knows_a_subscriber_from_then_on(tmp_path):
    (tmp_path / "a.csv").write_text("id,title,kind\na,A,news\nad,Ad,sponsored\n")
    (tmp_path / "e.csv").write_text(
        "reader_id,article_id,type,time\n"
        "ann,a,read,2026-01-01\nann,,subscribe,2026-01-02\nbob,ad,subscribe,2026-01-02\n"
    )
    dataset = FileReader("UTC", "utf-8").dataset(tmp_path / "a.csv", tmp_path / "e.csv")
    timeline, time = Timeline(dataset, policy()), dataset.times[-1]
    assert dataset.events.acts["article"].tolist() == [1, 0, 0]
    for id in ("ann", "bob"):
        assert [timeline.reader_at(id, time + n).is_subscriber for n in (0, 1)] == [False, True]


def test_training_knows_a_profiles_word_from_its_time(site):
    site.stock(1)
    site.send(("ann", "a000", "read"))
    site.profile("ann", subscriber=True, subscriber_as_of=(time := clock.now() - HOUR))
    timeline = Timeline(dataset_from_log(), policy())
    assert [timeline.reader_at("ann", time + n).is_subscriber for n in (0, 1)] == [False, True]


def test_files_and_the_api_name_the_engine_s_types_of_event():
    assert [EventType[name.upper()] for name in EVENT_TYPES] == list(EventType)
    assert tuple(EventType[name.upper()] for name in CONVERSION_TYPES) == CONVERSIONS
