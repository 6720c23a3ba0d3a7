"""The log reaches every process's counters, and rebuilds an emptied Redis."""

import threading
from contextlib import contextmanager

import pytest

from newsrec.pages import stream
from newsrec.pages.site_cache import SiteCache
from newsrec.storage import hot_list, redis, signal_feed
from newsrec_core.event import EventType
from tests.support.processes import eventually


def readers_of(site_cache, id):
    snapshot = site_cache.snapshot
    return snapshot.counters.by_article.readers[snapshot.catalogue.number_of[id], EventType.READ]


def read(site, id, readers):
    site.send(*((f"reader{number}", id, "read") for number in readers))


@contextmanager
def streaming():
    stop = threading.Event()
    thread = threading.Thread(target=stream.run, args=(stop,))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def test_an_event_sent_twice_moves_no_counter(site):
    [id] = site.stock(1)
    for _ in range(2):
        site.send({"id": "e", "reader_id": "ann", "article_id": id, "type": "read"})
        site.settle()
    assert readers_of(site.state.site_cache, id) == 1


def test_two_streams_at_once_count_nothing_twice(site, monkeypatch):
    [id] = site.stock(1)
    read(site, id, range(3))
    publish = signal_feed.publish

    def overtaken(*arguments, **options):
        monkeypatch.setattr(signal_feed, "publish", publish)
        stream.StreamProcessor().step()
        return publish(*arguments, **options)

    monkeypatch.setattr(signal_feed, "publish", overtaken)
    slow = stream.StreamProcessor()
    slow.step()
    read(site, id, [3])
    slow.step()
    assert readers_of(SiteCache().refreshed(), id) == 4


def test_an_empty_page_holds_up_no_later_event(site):
    [id] = site.stock(1)
    running = stream.StreamProcessor()
    for number in range(3):
        read(site, id, [number])
        running.step()
        assert site.ids("ann", category="none") == []
        stream.exposure_queue.drain()
        running.step()
    assert readers_of(site.state.site_cache.refreshed(), id) == 3


@pytest.mark.parametrize("batches", [(1, 60), (60, 1), (1, 1, 1, 1, 1, 60, 1)])
def test_one_refresh_catches_up_across_checkpoints(site, monkeypatch, batches):
    monkeypatch.setattr(stream, "SIGNALS_A_CHECKPOINT", 50)
    [id] = site.stock(1)
    running, total = stream.StreamProcessor(), 0
    for size in batches:
        read(site, id, range(total, total := total + size))
        running.step()
    assert readers_of(site.state.site_cache.refreshed(), id) == total
    assert readers_of(SiteCache().refreshed(), id) == total


def test_after_redis_is_emptied_what_was_served_or_read_stays_hidden(site):
    read_one, *others = site.stock(16)
    site.send(("ann", read_one, "read"))
    first = site.ids("ann")
    site.settle()
    redis.client().flushall()
    page = site.page("ann")
    assert sorted(first + [item["id"] for item in page["items"]]) == others
    assert not page["degraded"]
    assert site.ids("ann") == first


def test_after_redis_is_emptied_the_counters_and_the_hot_list_come_back_by_themselves(site):
    _, id = site.stock(2)
    read(site, id, range(3))
    site.settle()
    applied = signal_feed.head()
    redis.client().flushall()
    site.state.site_cache.refreshed()
    assert site.get("/hot")["items"][0]["hot_value"] == pytest.approx(3, rel=1e-3)
    with streaming():
        eventually(lambda: signal_feed.head() == applied)
    assert hot_list.load().values == pytest.approx([3], rel=1e-3)
    assert readers_of(site.state.site_cache.refreshed(), id) == 3
