"""Requests that share a commit are each answered as if they had come alone."""

from functools import partial

import polars as pl
import pytest

from newsrec.base import clock
from newsrec.pages import events, live_batches
from newsrec.storage import reader_states, refresh_barrier
from newsrec.storage.log import appending
from newsrec.storage.log import events as log
from tests.support.sharing import behind_a_commit


def read(id, reader_id="ann", **more):
    return {"id": id, "reader_id": reader_id, "article_id": "a", "type": "read", **more}


def together(*calls):
    return behind_a_commit(live_batches._SHARED, calls)


def post_together(site, *batches):
    posts = (partial(site.http.post, "/events", json=batch) for batch in batches)
    return [each.result().json() for each in together(*posts)]


def assert_states_have_the_log():
    rows = log.after(0, 100)
    for (reader_id,), theirs in rows.group_by("reader_id"):
        [state] = reader_states.load([reader_id])
        assert sorted(state.reader.acts["sequence"]) == theirs["sequence"].to_list()


def test_each_request_is_told_of_its_own_events(site):
    site.send(read("old"))
    answers = post_together(
        site,
        [read("1"), read("old"), read("2", "bob"), read("1")],
        [read("2", "bob"), read("3", "cat", device="phone")],
        [read("old")],
    )
    assert [(each["added"], each["unchanged"]) for each in answers] == [(2, 2), (1, 1), (0, 1)]
    assert log.after(0, 100)["device"].to_list() == [None, None, None, "phone"]
    assert_states_have_the_log()


def test_a_clash_refuses_only_its_own_request_and_names_its_place_there(site):
    first, second, third = post_together(
        site, [read("1"), read("2")], [read("3", "bob"), read("2", "bob")], [read("4", "cat")]
    )
    assert (first["added"], third["added"]) == (2, 1)
    assert [(each["position"], each["field"]) for each in second["errors"]] == [(1, "id")]
    assert log.after(0, 100)["reader_id"].to_list() == ["ann", "ann", "cat"]
    assert_states_have_the_log()


def test_a_longer_dwell_time_counts_for_the_request_that_brought_it(site):
    stay = partial(read, None, time=clock.now() - 1000)
    site.send(stay(dwell_seconds=5))
    answers = post_together(site, [stay(dwell_seconds=5)], [stay(dwell_seconds=50)], [read("1")])
    assert [each["added"] for each in answers] == [0, 1, 1]
    assert_states_have_the_log()


def test_an_erased_readers_old_event_stays_out_of_a_shared_commit(site):
    site.send(old := read("1", time=clock.now() - 1000))
    site.http.delete("/readers/ann").raise_for_status()
    answers = post_together(site, [old], [read("2", "bob")])
    assert [each["added"] for each in answers] == [0, 1]
    assert log.after(0, 100)["reader_id"].to_list() == ["bob"]


def test_a_servers_event_keeps_its_full_weight_beside_a_browsers(site):
    events.record_from_browser([read("1")], "203.0.113.7")
    from_browser = partial(events.record_from_browser, [read("2", "bob")], "203.0.113.7")
    for call in together(from_browser, partial(events.record, [read("3", "cat")])):
        assert call.result().added == 1
    _, browsers, servers = log.after(0, 100).select("weight", "network").rows()
    assert browsers[0] < 1
    assert browsers[1] is not None
    assert servers == (pytest.approx(1), None)


@pytest.mark.parametrize(("web_processes", "commits"), [(0, [4, 1]), (1, [2, 2, 1])])
def test_an_import_keeps_its_commits_short_while_a_site_is_up(
    site, monkeypatch, web_processes, commits
):
    append, sizes = appending.append, []
    monkeypatch.setattr(events, "AT_ONCE", 2)
    monkeypatch.setattr(events, "AT_ONCE_ALONE", 4)
    monkeypatch.setattr(refresh_barrier, "web_processes", lambda: web_processes)
    monkeypatch.setattr(
        appending, "append", lambda new, shift: sizes.append(len(new["id"])) or append(new, shift)
    )
    outcome, faults = events.load(pl.DataFrame([read(str(n)) for n in range(5)]))
    assert (outcome.added, faults, sizes) == (5, [], commits)
