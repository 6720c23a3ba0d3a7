"""What Redis has lost, in part or whole, is put back."""

import io

import numpy as np
import pytest

from newsrec.models import JobRun
from newsrec.pages import readers, redis_recovery, stream
from newsrec.pages.counter_subscriber import CounterSubscriber
from newsrec.scheduling.queues import BATCH, app
from newsrec.storage import reader_lists, reader_states, redis, signal_feed
from newsrec.storage.log import events

CHECKPOINT = redis.key("signals", "checkpoint")


def counters():
    follower = CounterSubscriber()
    follower.catch_up()
    return follower.mark, {name: a.tolist() for name, a in follower.counters.to_arrays().items()}


def test_a_replica_that_missed_a_read_and_a_page_repeats_neither(site):
    read, *others = site.stock(21)
    site.profile("ann", age=30)
    site.send(("ann", "gone", "read"))
    site.settle()
    client, shard = redis.client(), redis.key(redis.shard_of("ann"), "*")
    replica = {key: client.dump(key) for key in client.scan_iter(shard)}
    site.send(("ann", read, "read"))
    served = site.ids("ann")
    site.settle()
    for key, value in replica.items():
        client.restore(key, 0, value, replace=True)
    assert len(site.ids("ann", limit=50, peek=True)) == 21
    redis_recovery.invalidate_latest_readers()
    assert sorted(served + site.ids("ann", limit=50, peek=True)) == others


def test_a_redis_that_missed_an_erasure_and_a_change_of_profile_undoes_neither(site, pass_time):
    site.send(("erased", site.stock(1)[0], "read"))
    site.profile("ann", age=30)
    site.ids("ann")
    pass_time(5000)
    site.settle()
    client = redis.client()
    older = {key: client.dump(key) for key in client.scan_iter(redis.key("[0-9]*", "*"))}
    site.http.delete("/readers/erased").raise_for_status()
    site.profile("ann", age=None)
    for key, value in older.items():
        client.restore(key, 0, value, replace=True)
    assert site.http.get("/readers/erased").status_code == 200
    redis_recovery.invalidate_latest_readers()
    assert site.http.get("/readers/erased").status_code == 404
    assert readers.current(["ann"])[0].profile.age is None


def test_a_start_after_an_import_doubts_nobody(site):
    site.send(("ann", site.stock(1)[0], "read"))
    site.settle()
    redis_recovery.invalidate_latest_readers()
    assert reader_states.load(["ann"])[0].whole


def test_a_backlog_makes_fewer_checkpoints_of_large_counters(site, monkeypatch):
    ids = site.stock(30)
    site.send(*((f"reader{number}", id, "read") for number, id in enumerate(ids)))
    monkeypatch.setattr(signal_feed, "PART_BYTES", 1000)
    monkeypatch.setattr(stream, "EVENTS_AT_ONCE", 2)
    monkeypatch.setattr(stream, "SIGNALS_A_CHECKPOINT", 2)
    assert 1 < len(list(iter(stream.StreamProcessor().step, False))) < len(ids) / 2
    assert signal_feed.checkpoint()[0] == signal_feed.head() == (events.last_sequence(), 0)


@pytest.mark.slow
def test_a_checkpoint_in_many_parts_is_the_same_as_an_earlier_versions_in_one(site, monkeypatch):
    monkeypatch.setattr(signal_feed, "PART_BYTES", 1000)
    site.send(*((f"reader{n}", id, "read") for n, id in enumerate(site.stock(30))))
    site.settle()
    stored, (mark, whole), expected = (
        redis.client().hgetall(CHECKPOINT),
        signal_feed.checkpoint(),
        counters(),
    )
    assert max(map(len, stored.values())) == 1000
    np.savez(file := io.BytesIO(), **whole.to_arrays())
    redis.client().delete(CHECKPOINT)
    redis.client().hset(CHECKPOINT, mapping={"mark": str(mark), "counters": file.getvalue()})
    np.testing.assert_equal(counters(), expected)


@pytest.mark.parametrize("evicted", [["mark"], ["checkpoint", "deltas"]])
def test_the_stream_starts_over_when_part_of_the_feed_is_evicted(site, evicted):
    first, second = site.stock(2)
    site.send(("ann", first, "read"))
    site.settle()
    redis.client().delete(*(redis.key("signals", name) for name in evicted))
    site.send(("bob", second, "read"))
    processor = stream.StreamProcessor()
    assert not all(processor.step() for _ in range(5))
    assert counters()[0] == signal_feed.head() == (events.last_sequence(), 0)


def test_lists_that_were_made_and_are_lost_are_asked_for_once(site):
    def asked():
        redis_recovery.remake_lists()
        with app.pool.acquire(block=True) as broker:
            take = broker.default_channel.basic_get
            return [each.payload[0][0] for each in iter(lambda: take(BATCH, no_ack=True), None)]

    asked()
    reader_lists.ALS.swap_in([])
    JobRun.objects.create(job="als", status=JobRun.Status.DONE)
    assert asked() == []
    redis.client().delete(*redis.client().scan_iter(redis.key(3, "*")))
    assert (asked(), asked()) == (["als"], [])
