"""What Redis adds to a reader's state for a request is what the stream would have made of it."""

import random

import numpy as np
import pytest

from exposure.history import KEPT_IMPRESSIONS, Histories
from exposure.newsletters import REQUEST_PREFIX
from exposure.served import with_page
from newsrec.base import clock
from newsrec.pages import readers
from newsrec.storage import reader_states
from newsrec.storage.log import events
from newsrec.storage.reader_states import State
from newsrec_core.event import ACT, EventType
from newsrec_core.policy import Policy
from newsrec_core.reader import Profile, Reader
from newsrec_core.time import HOUR


def in_order(rows):
    return Histories.of(np.array(rows, ACT), np.zeros(len(rows), np.int64)).acts


def test_late_tied_and_repeated_acts_take_their_places_and_the_rest_stays(site):
    chance, served = random.Random(0), with_page(Reader("").served, [7, 8], 5, Policy())
    times = [-(10**12), 0, 1, 1_800_000_000_000, 1_800_000_000_001]
    for id in map(str, range(30)):
        every = [(2**33 + n, chance.choice(times), n, 0, EventType.READ, 0) for n in range(12)]
        reader_states.save([State(Reader(id, Profile(age=30), served=served), whole=True)])
        given = []
        for _ in range(5):
            [before], some = reader_states.load([id]), chance.sample(every, chance.randint(1, 6))
            reader_states.add_acts([id], [in_order(some)], most=100)
            [after], given = reader_states.load([id]), given + some
            assert after.reader.acts.tolist() == in_order(given).tolist()
            assert (after.whole, after.reader.profile.age) == (True, 30)
            assert after.reader.served.tolist() == served.tolist()
            gained = len(after.reader.acts) > len(before.reader.acts)
            assert reader_states.save([before]) == [id] * gained


def test_a_state_stays_bounded_while_the_stream_is_down(site, configure):
    configure(remembered_reads=5)
    batch = KEPT_IMPRESSIONS + 10
    for _ in range(20):
        site.send(*[("ann", "a", "impression")] * batch)
        [state] = reader_states.load(["ann"])
        assert (
            KEPT_IMPRESSIONS <= len(state.reader.acts) <= len(EventType) * KEPT_IMPRESSIONS + batch
        )


def test_a_reader_who_is_erased_during_the_request_gets_no_state(site, monkeypatch):
    note_acts = readers.note_acts

    def erase_first(new):
        site.http.delete("/readers/ann").raise_for_status()
        note_acts(new)

    monkeypatch.setattr(readers, "note_acts", erase_first)
    site.send(("ann", "a", "read"), ("bob", "a", "read"))
    assert [len(state.reader.acts) for state in reader_states.load(["ann", "bob"])] == [0, 1]


def test_acts_that_are_sent_to_redis_again_change_nothing(site):
    acts = in_order([(1, 5, 7, 0, EventType.READ, 0)])
    reader_states.add_acts(["ann"], [acts], most=100)
    reader_states.save(reader_states.load(["ann"]))
    [before] = reader_states.load(["ann"])
    reader_states.add_acts(["ann"], [acts], most=100)
    assert reader_states.load(["ann"])[0].stamp == before.stamp


@pytest.mark.parametrize("fold_is_first", [False, True])
def test_a_request_leaves_the_state_that_a_rebuild_gives(site, monkeypatch, fold_is_first):
    note_acts = readers.note_acts

    def note_late(new):
        if fold_is_first:
            site.settle()
        note_acts(new)

    monkeypatch.setattr(readers, "note_acts", note_late)
    read = {"reader_id": "ann", "article_id": "a", "type": "read"}
    odd = [
        {"dwell_seconds": 3.0000000000000004},
        {"time": clock.now() + HOUR, "position": 0},
        {"request_id": f"{REQUEST_PREFIX}1", "position": 2},
        {"request_id": "page"},
    ]
    site.send(*[("ann", "a", "impression")] * 100, *(read | each for each in odd))
    [posted] = reader_states.load(["ann"])
    reader_states.delete("ann")
    [rebuilt] = readers.made_whole([State(Reader("ann"))])
    assert posted.reader.acts.tolist() == rebuilt.reader.acts.tolist()


@pytest.fixture
def during_each_rebuild(monkeypatch):
    def arrange(act):
        of_readers, rebuilds = events.of_readers, []

        def read_slowly(*arguments):
            rows = of_readers(*arguments)
            rebuilds.append(rows)
            act(len(rebuilds))
            return rows

        monkeypatch.setattr(events, "of_readers", read_slowly)
        return rebuilds

    return arrange


@pytest.mark.parametrize("lost", [False, True])
@pytest.mark.parametrize("rebuilder", ["stream", "page"])
def test_a_reader_who_keeps_posting_is_rebuilt_once(site, during_each_rebuild, rebuilder, lost):
    first, second, unread = site.stock(3)
    site.send(("ann", first, "read"))
    if lost:
        reader_states.delete("ann")
    rebuilds = during_each_rebuild(lambda turn: turn < 5 and site.send(("ann", second, "read")))
    if rebuilder == "stream":
        site.settle()
    else:
        assert [item["id"] for item in site.page("ann")["items"]] == [unread]
    [state] = reader_states.load(["ann"])
    assert (len(rebuilds), state.whole, len(state.reader.acts)) == (1, True, 2)


def test_a_merge_during_a_rebuild_starts_it_over(site, during_each_rebuild):
    site.send(("visitor", "a", "read"))
    site.settle()
    site.send(("ann", "b", "read"))

    def merge_and_post(turn):
        if turn == 1:
            site.http.post("/readers/ann/merge", json={"from": "visitor"}).raise_for_status()
            site.send(("ann", "c", "read"))

    during_each_rebuild(merge_and_post)
    site.settle()
    assert len(readers.current(["ann"])[0].acts) == 3
