"""What Redis adds to a reader's state for a request is what the fold would have made of it."""

import random

import numpy as np

from exposure.history import KEPT_IMPRESSIONS, Histories
from exposure.served import with_page
from newsrec.storage import reader_states
from newsrec.storage.log import events
from newsrec.storage.reader_states import State
from newsrec_core.event import ACT, EventType
from newsrec_core.policy import Policy
from newsrec_core.reader import Profile, Reader


def in_order(rows):
    return Histories.of(np.array(rows, ACT), np.zeros(len(rows), np.int64)).acts


def test_late_tied_and_repeated_acts_take_their_places_and_the_rest_stays(site):
    lots, served = random.Random(0), with_page(Reader("").served, [7, 8], 5, Policy())
    times = [-(10**12), 0, 1, 1_800_000_000_000, 1_800_000_000_001]
    for id in map(str, range(30)):
        every = [(2**33 + n, lots.choice(times), n, 0, EventType.READ, 0) for n in range(12)]
        reader_states.save([State(Reader(id, Profile(age=30), served=served), whole=True)])
        given = []
        for _ in range(5):
            [before], some = reader_states.load([id]), lots.sample(every, lots.randint(1, 6))
            reader_states.add_acts([id], [in_order(some)], most=100)
            [after], given = reader_states.load([id]), given + some
            assert after.reader.acts.tolist() == in_order(given).tolist()
            assert (after.whole, after.reader.profile.age) == (True, 30)
            assert after.reader.served.tolist() == served.tolist()
            assert reader_states.save([before]) == [id]


def test_a_state_stays_bounded_while_nothing_folds(site, configure):
    configure(remembered_reads=5)
    for _ in range(20):
        site.send(*[("ann", "a", "impression")] * 50)
        [state] = reader_states.load(["ann"])
        assert KEPT_IMPRESSIONS <= len(state.reader.acts) <= len(EventType) * KEPT_IMPRESSIONS + 50


def test_a_reader_who_is_erased_during_the_request_gets_no_state(site, monkeypatch):
    just_added = events.just_added

    def read_and_then_erase(sequences):
        rows = just_added(sequences)
        site.http.delete("/readers/ann").raise_for_status()
        return rows

    monkeypatch.setattr(events, "just_added", read_and_then_erase)
    site.send(("ann", "a", "read"), ("bob", "a", "read"))
    assert [len(state.reader.acts) for state in reader_states.load(["ann", "bob"])] == [0, 1]
