"""What weight an event gets, and that it keeps it."""

import pytest

from newsrec.base.networks import network_of
from newsrec.storage import articles, redis, signal_feed
from newsrec.storage.log import database, events
from newsrec.training.replay.site_dataset import dataset_from_log
from newsrec_core.counters import Counters
from newsrec_core.event import EventType
from tests.crowd.browsers import act, all_act, one_address

HOME, WORK = "203.0.113.5", "198.51.100.7"


def weights():
    return events.after(0, 1000)["weight"].to_list()


def counted(site, kind):
    """The first article's weighted readers, by the live counters."""
    site.settle()
    return site.state.site_cache.snapshot.counters.by_article.readers[
        articles.get("a000")["number"], kind
    ]


@pytest.mark.parametrize(
    "one, other, same",
    [
        ("203.0.113.5", "203.0.113.250", True),
        ("203.0.113.5", "203.0.114.5", False),
        ("2001:db8:1:1::1", "2001:db8:1:ffff::2", True),
        ("2001:db8:1::1", "2001:db8:2::1", False),
        ("203.0.113.5", "::ffff:203.0.113.9", True),
        ("203.0.113.5", "2002:cb00:7109::1", True),
        ("203.0.113.5:50001", "203.0.113.6:50002", True),
        ("[2001:db8:1::1]:50001", "2001:db8:1::2", True),
    ],
)
def test_a_network_is_a_slash_24_or_a_slash_48(one, other, same):
    found = {network_of(address, ipv4_bits=24, ipv6_bits=48) for address in (one, other)}
    assert len(found) == (1 if same else 2)


@pytest.mark.slow
def test_each_further_reader_of_a_network_weighs_half_as_much_for_that_article(site):
    all_act(one_address, "a", count=3)
    act("dan", HOME, "b")
    act("dan", HOME, "a", "like")
    act("eve", WORK, "a")
    site.send(("fay", "a", "read"))
    assert weights() == [1, 0.5, 0.25, 1, 1, 1, 1]


def test_a_site_whose_readers_share_a_network_can_raise_the_bound(site, configure):
    configure(network_readers=1000)
    all_act(one_address, "a", count=20)
    assert sum(weights()) == pytest.approx(20, rel=0.01)


@pytest.mark.slow
def test_a_readers_own_events_count_in_full_for_their_own_pages(site):
    site.stock(20, "city", category="city")
    chess = site.stock(20, "chess", hours_old=12, category="chess")
    for id in chess[:5]:
        all_act(one_address, id, count=9)
        act("last", HOME, id)
    site.send(*(("twin", id, "read") for id in chess[:5]))
    assert set(events.of_readers(["last"])["weight"]) == {0}
    site.settle()
    assert site.get("/readers/last")["portrait"] == site.get("/readers/twin")["portrait"]
    page = site.ids("last", peek=True)
    assert page[0] in chess
    assert not set(page) & set(chess[:5])


def test_an_unlike_takes_back_what_the_like_gave_from_whichever_network(site):
    site.stock(1)
    all_act(one_address, "a000", "like", count=9)
    before = counted(site, EventType.LIKE)
    for _ in range(5):
        act("ann", WORK, "a000", "like")
        act("ann", HOME, "a000", "unlike")
    assert counted(site, EventType.LIKE) == before


def test_a_reader_counts_once_even_after_filling_their_history(site, configure):
    configure(remembered_reads=3)
    site.stock(1)
    for seconds in (50, 60, 70):
        act("ann", HOME, "a000", dwell_seconds=seconds)
        act("ann", HOME, "a000", "like")
        for other in "bcde":
            act("ann", HOME, other)
            act("ann", HOME, other, "like")
        assert (counted(site, EventType.READ), counted(site, EventType.LIKE)) == (1, 1)
    act("ann", HOME, "a000", "unlike")
    assert counted(site, EventType.LIKE) == 0


def test_a_dwell_time_takes_no_neighbours_place(site):
    act("ann", HOME, "a")
    act("ann", HOME, "a", dwell_seconds=20)
    act("bob", HOME, "a")
    assert weights() == [1, 1, 0.5]


@pytest.mark.slow
def test_erasing_made_up_readers_gives_a_network_no_new_say(site):
    site.stock(1)
    for number in range(10):
        act(f"r{number}", HOME, "a000")
        site.settle()
        site.http.delete(f"/readers/r{number}").raise_for_status()
    assert 1.9 < counted(site, EventType.READ) < 2


def test_while_redis_is_down_an_event_is_kept_and_steers_nobody(site, redis_down):
    with redis_down():
        act("ann", HOME, "a")
    assert weights() == [0]


def test_the_counters_the_log_and_replay_agree_on_the_weights(site):
    site.stock(1)
    all_act(one_address, "a000", count=4)
    site.send(("ann", "a000", "read"))
    assert counted(site, EventType.READ) == 2.875
    assert site.get("/articles/a000")["portrait"]["hot_value"] == pytest.approx(2.875, rel=0.01)
    (replayed := Counters()).add(dataset_from_log().signals)
    assert replayed.by_article.readers[0, EventType.READ] == 2.875


def test_no_store_holds_the_address_or_its_network(site):
    act("ann", HOME, "a")
    with database.reading() as log:
        stored = [repr(log.exec_driver_sql("SELECT * FROM log_events").all()).encode()]
    keys = list(redis.client().scan_iter("*networks*"))
    stored += [*keys, *map(redis.client().dump, keys)]
    assert not any(b"203.0" in each or bytes([203, 0, 113]) in each for each in stored)
    assert len(keys) == 2
    assert all(redis.client().ttl(key) > 0 for key in keys)


def test_the_keys_of_an_earlier_format_are_deleted_and_another_sites_are_not(site):
    for prefix in ("newsrec", "other"):
        redis.client().set(f"{prefix}:1:{{3}}:reader:ann", "history")
    site.send(("ann", "a", "read"))
    site.settle()
    assert signal_feed.head().events
    assert list(redis.client().scan_iter("*:1:{3}*")) == [b"other:1:{3}:reader:ann"]
