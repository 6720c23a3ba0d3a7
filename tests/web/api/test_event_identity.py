"""An id names one event, and no event counts as later than its arrival."""

import json

import pytest

from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.storage.log import by_unit, events, stretches, trimming
from newsrec_core.event import EventType
from newsrec_core.time import DAY, HOUR, MINUTE

READ = {"reader_id": "ann", "article_id": "a000", "type": "read"}
LIKE, UNLIKE = READ | {"type": "like"}, READ | {"type": "unlike"}
UNCHANGED = {"added": 0, "unchanged": 1}


def logged():
    return len(events.after(0, 100))


def article_counters(site):
    site.settle()
    return site.state.site_cache.snapshot.counters.by_article


@pytest.mark.parametrize(
    "other",
    [
        {"reader_id": "bob"},
        {"article_id": "a001"},
        {"type": "like"},
        {"time": "2024-03-30T18:06:00Z"},
        {"dwell_seconds": 40},
        {"device": "tablet"},
    ],
    ids=lambda other: next(iter(other)),
)
def test_a_known_id_with_other_content_refuses_the_list_by_name(site, other):
    first = READ | {"id": "e1", "time": "2024-03-30T18:05:00Z", "device": "phone"}
    site.send(first)
    answer = site.http.post("/events", json=[READ | {"id": "e2"}, first | other])
    detail = f"'e1' already names another event, whose {next(iter(other))} differs"
    assert answer.status_code == 400
    assert answer.json()["errors"] == [{"position": 1, "field": "id", "detail": detail}]
    assert logged() == 1


def test_one_list_cannot_use_an_id_for_two_events(site):
    answer = site.http.post("/events", json=[READ | {"id": "e"}, LIKE | {"id": "e"}])
    assert (answer.status_code, logged()) == (400, 0)


def test_a_retry_with_no_time_is_the_same_event(site, pass_time):
    site.send(READ | {"id": "undated"}, READ | {"id": "dated", "time": clock.now() - HOUR})
    pass_time(MINUTE)
    assert site.send(READ | {"id": "undated"}) == site.send(READ | {"id": "dated"}) == UNCHANGED


def test_a_retry_is_the_same_event_after_its_reader_was_merged(site):
    site.send(READ | {"id": "e"})
    site.http.post("/readers/account/merge", json={"from": "ann"}).raise_for_status()
    assert site.send(READ | {"id": "e"}) == UNCHANGED


def test_a_second_file_whose_ids_also_start_at_1_is_rejected_row_by_row(site, tmp_path, capsys):
    header = "id,reader_id,article_id,type\n"
    (first := tmp_path / "may.csv").write_text(header + "1,ann,a,read\n2,bob,a,read\n")
    (second := tmp_path / "june.csv").write_text(
        header + "1,cat,b,read\n2,bob,a,read\n3,dan,b,like"
    )
    with pytest.raises(UserError, match="Rows rejected: 1"):
        site.run("import", "events", first, second)
    assert f"{second}, line 2: id '1' already names another event" in capsys.readouterr().err
    assert logged() == 3
    assert json.loads(site.run("import", "events", first, "--json"))["unchanged"] == 2


def test_a_read_that_is_sent_again_with_its_dwell_time_keeps_the_longest(site):
    site.stock(1)
    read = READ | {"time": clock.now() - HOUR}
    added = [site.send(read | {"dwell_seconds": s})["added"] for s in (None, 5, 5, 53, 53)]
    assert added == [1, 1, 0, 1, 0]
    assert article_counters(site).dwell[0].tolist() == [0, 1]  # one long read, and no bounce
    assert article_counters(site).readers[0, EventType.READ] == 1


@pytest.mark.parametrize(
    "marks", [{"time": 10 * MINUTE}, {"time": 10 * MINUTE, "id": "e"}, {"id": "e"}], ids=str
)
def test_an_erased_event_stays_erased_and_a_new_one_is_taken(site, marks, pass_time):
    event = READ | marks | ({"time": clock.now() + marks["time"]} if "time" in marks else {})
    site.send(event)
    site.http.delete("/readers/ann").raise_for_status()
    for wait in (MINUTE, HOUR):
        pass_time(wait)
        assert (site.send(event), logged()) == (UNCHANGED, 0)
    assert site.send(LIKE)["added"] == 1


def test_a_like_dated_ahead_gives_way_to_a_later_unlike(site, pass_time):
    site.stock(1)
    site.send(LIKE | {"time": clock.now() + 10 * MINUTE})
    pass_time(MINUTE)
    site.send(UNLIKE, READ)
    assert site.get("/articles/a000")["portrait"]["likes"] == 0
    assert article_counters(site).readers[0, EventType.LIKE] == 0
    trimming.trim_events(clock.now() + DAY)
    assert events.after(0, 9)["type"].to_list() == [EventType.UNLIKE, EventType.READ]


def test_experiments_and_must_know_count_a_read_dated_ahead_from_its_arrival(site):
    site.stock(1)
    site.send(READ | {"time": clock.now() + HOUR})
    [article], soon = events.after(0, 9)["article"], clock.now() + MINUTE
    assert by_unit.received_by([article], 0, soon)["readers"].to_list() == [1]
    assert list(stretches.first_met(["ann"], [article], soon)) == ["ann"]


def test_the_counters_let_no_late_like_overrule_an_unlike(site):
    site.stock(1)
    site.send(UNLIKE)
    site.send(LIKE | {"time": clock.now() - HOUR})
    assert article_counters(site).readers[0, EventType.LIKE] == 0


def test_an_event_from_the_far_future_is_refused(site, tmp_path, capsys):
    answer = site.http.post("/events", json=[READ, READ | {"time": "9999-12-31T00:00:00Z"}])
    fault = {"position": 1, "field": "time", "detail": "is more than a day in the future"}
    assert (answer.status_code, answer.json()["errors"]) == (400, [fault])
    path = tmp_path / "events.csv"
    path.write_text("reader_id,article_id,type,time\nann,a,read,9999-12-31\nann,b,read,\n")
    with pytest.raises(UserError, match="Rows rejected: 1"):
        site.run("import", "events", path)
    assert "line 2: time is more than a day in the future" in capsys.readouterr().err
    assert logged() == 1
