"""Profiles, portraits, merging and erasure."""

import pytest
from django.conf import settings

from newsrec.base import clock
from newsrec.pages import readers
from newsrec.storage import reader_states
from newsrec.storage.log import erasures, events
from newsrec_core.time import DAY, MINUTE
from tests.support.stores import stores_with


def shares(site, reader, span, facet):
    interests = site.get(f"/readers/{reader}")["portrait"][span][facet]
    return {interest["value"]: interest["share"] for interest in interests}


def merge(site, source, target):
    return site.http.post(f"/readers/{target}/merge", json={"from": source})


def test_a_put_sets_the_whole_profile(site):
    first = site.http.put("/readers/007", json={"age": 30, "gender": "F", "region": "north"})
    assert (first.status_code, first.json()["gender"]) == (201, "female")
    assert site.http.put("/readers/007", json={"age": 31}).status_code == 200
    reader = site.get("/readers/007")
    assert (reader["id"], reader["age"], reader["region"]) == ("007", 31, None)


def test_a_reader_exists_from_first_mention(site):
    site.send(("ann", "unknown", "read"))
    assert site.get("/readers/ann")["age"] is None


def test_a_portrait_tells_recent_interest_from_long_term(site):
    old = site.stock(6, "old", category="chess", publisher="Post", keywords=["rook"])
    [new] = site.stock(1, "new", category="city", publisher="Echo", keywords=["tram", "fare"])
    then = clock.now() - 30 * DAY
    site.send(*({"reader_id": "ann", "article_id": id, "type": "read", "time": then} for id in old))
    site.send(("ann", new, "read"), ("ann", new, "read"))
    assert shares(site, "ann", "recent", "categories") == {"city": 1}
    assert shares(site, "ann", "recent", "keywords") == {"tram": 0.5, "fare": 0.5}
    long_term = shares(site, "ann", "long_term", "publishers")
    assert long_term == pytest.approx({"Post": 0.75, "Echo": 0.25}, abs=1e-3)


def test_an_unlike_takes_an_interest_back(site):
    [id] = site.stock(1, category="chess")
    site.send(("ann", id, "like"))
    assert shares(site, "ann", "recent", "categories") == {"chess": 1}
    site.send(("ann", id, "unlike"))
    assert shares(site, "ann", "recent", "categories") == {}


def test_a_merge_moves_reads_servings_and_profile(site):
    ids = site.stock(6)
    site.profile("cookie", age=20, region="north")
    site.profile("ann", age=30)
    site.send(("cookie", ids[0], "read"), ("ann", ids[0], "read"), ("cookie", ids[1], "read"))
    served = site.ids("cookie", limit=2) + site.ids("ann", limit=1, exclude=",".join(ids[:5]))
    for _ in range(2):
        merged = merge(site, "cookie", "ann").raise_for_status().json()
    assert (merged["age"], merged["region"]) == (30, "north")
    assert set(site.ids("ann")) == set(ids[2:]) - set(served)
    assert site.get(f"/articles/{ids[0]}")["portrait"]["reads"] == 1
    assert stores_with("cookie") == set()


def test_a_reader_is_not_merged_with_itself(site):
    assert merge(site, "ann", "ann").status_code == 400


@pytest.mark.slow
def test_after_erasure_no_store_holds_the_id_and_others_keep_their_history(site):
    read, *_ = site.stock(30)
    site.profile("erased-ann", email="erased-ann@news.example")
    site.send(("erased-ann", read, "read"), ("bob", read, "read"))
    site.page("erased-ann")
    site.run("job", "nightly")
    site.page("erased-ann")  # its exposure is still on its way to the log
    assert stores_with("erased-ann") == {"redis", "mongodb", "log", "django"}
    assert site.http.delete("/readers/erased-ann").status_code == 204
    assert stores_with("erased-ann") == set()
    site.run("job", "nightly")
    assert stores_with("erased-ann") == set()
    assert site.get(f"/articles/{read}")["portrait"]["reads"] == 1
    assert read not in site.ids("bob", limit=30)


@pytest.mark.slow
def test_an_import_brings_back_nothing_under_any_id_that_an_erased_reader_had(site, tmp_path):
    ids = ("first-id", "second-id", "last-id")
    for id in ids:
        site.profile(id, age=30)
        site.send((id, "a", "read"))
    for kind in ("events", "readers"):
        site.run("export", kind, "--out", tmp_path / f"{kind}.csv")
    merge(site, ids[0], ids[1])
    merge(site, ids[1], ids[2])
    site.http.delete(f"/readers/{ids[2]}")
    for kind in ("events", "readers"):
        site.run("import", kind, tmp_path / f"{kind}.csv")
    site.run("import", "events", tmp_path / "events.csv", "--as-of", "2020-01-01")
    assert [stores_with(id) for id in ids] == [set()] * 3


@pytest.mark.parametrize("leave", ["erase", "merge"])
def test_rows_that_the_stream_had_in_hand_bring_back_nobody(site, leave):
    site.send(("leaver", "a", "read"))
    in_hand = events.after(0, 10)
    if leave == "erase":
        site.http.delete("/readers/leaver")
    else:
        merge(site, "leaver", "ann")
    readers.apply_events(in_hand, ["leaver"])
    assert stores_with("leaver") == set()


@pytest.mark.parametrize("saver", ["the claim", "a slow rebuild"])
def test_a_history_that_a_page_had_in_hand_brings_back_nobody(site, monkeypatch, saver):
    site.send(("leaver", site.stock(3)[0], "read"))
    reader_states.delete("leaver")
    made_whole, rebuilds = readers.made_whole, []

    def rebuild_and_then_erase(states):
        rebuilds.append(made_whole(states))
        if len(rebuilds) == (1 if saver == "the claim" else 2):
            erasures.erase("leaver", clock.now())
            reader_states.delete("leaver")
        return rebuilds[-1]

    monkeypatch.setattr(readers, "made_whole", rebuild_and_then_erase)
    if saver == "the claim":
        site.page("leaver")
    else:
        monkeypatch.setattr(
            settings, "STORE_TIMEOUTS", settings.STORE_TIMEOUTS._replace(page_on_database=0)
        )
        readers._rebuilt(*reader_states.load(["leaver"]))
    assert len(rebuilds[-1][0].reader.acts) == 1
    assert not reader_states.load(["leaver"])[0].stamp


def test_an_erased_reader_who_comes_back_starts_afresh(site, pass_time):
    before, after, *others = site.stock(6)
    site.send(("ann", before, "read"))
    repeatable = {"headers": {"Idempotency-Key": "one"}, "params": {"limit": 2}}
    first = site.http.get("/readers/ann/hot", **repeatable).json()
    site.http.delete("/readers/ann")
    pass_time(MINUTE // 2)
    again = site.http.get("/readers/ann/hot", **repeatable).json()
    assert again["request_id"] != first["request_id"]
    assert [item["id"] for item in again["items"]] == [before, after]
    site.send(("ann", others[0], "read"))
    assert sorted(site.ids("ann")) == others[1:]
