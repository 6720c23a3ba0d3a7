"""The way to a Redis that stalls, restarts, refuses writes or moves its slots."""

import threading
from time import sleep

import numpy as np
import pytest
from django.conf import settings
from redis import RedisError

from newsrec.base import timeouts
from newsrec.base.config import Config
from newsrec.base.errors import UserError
from newsrec.ops.runtime.reachability import check_configured_stores
from newsrec.pages import readers
from newsrec.storage import reader_states, redis
from newsrec.storage.redis_clients import Clients
from newsrec_core.event import ACT, EventType
from tests.support import clusters
from tests.support.processes import eventually
from tests.support.servers import Redis

KEY = "{ann}:state"


@pytest.fixture
def use(monkeypatch):
    return lambda server: monkeypatch.setattr(redis, "_clients", Clients(server.url))


@pytest.fixture
def server(use):
    with Redis() as server:
        use(server.ready())
        yield server


def value():
    try:
        return redis.call("GET", KEY)
    except RedisError as error:
        return error


@pytest.mark.boots
def test_once_a_page_has_given_up_no_other_asks_until_redis_answers(server, monkeypatch):
    monkeypatch.setattr(
        settings, "STORE_TIMEOUTS", settings.STORE_TIMEOUTS._replace(page_on_redis=0.2)
    )
    redis.call("SET", KEY, 0)
    with server.hung():
        for _ in range(20):
            with pytest.raises(RedisError):
                redis.call("INCR", KEY)
    assert eventually(lambda: isinstance(found := value(), bytes) and found) in (b"0", b"1")


@pytest.mark.boots
def test_a_stall_that_a_page_can_wait_out_costs_it_nothing(server):
    redis.call("SET", KEY, "kept")
    with server.hung():
        answers = []
        (asking := threading.Thread(target=lambda: answers.append(value()))).start()
        asking.join(0.1)
        assert answers == []
    asking.join()
    assert answers == [b"kept"]


@pytest.mark.boots
def test_the_first_page_after_a_restart_doesnt_notice_it(server):
    assert redis.run("return 1", [KEY], [], for_page=True) == 1
    with server.stopped():
        pass
    assert redis.run("return 1", [KEY], [], for_page=True) == 1


@pytest.mark.parametrize(
    "refusal",
    [("CONFIG", "SET", "maxmemory", 1), ("CONFIG", "SET", "min-replicas-to-write", 1), None],
    ids=["full", "without replicas", "demoted"],
)
@pytest.mark.boots
def test_a_redis_that_refuses_writes_degrades_pages_and_loses_no_event(site, server, refusal):
    read, *others = site.stock(3)
    with Redis() as primary:
        server.ask(*refusal or ("REPLICAOF", "127.0.0.1", primary.port))
        assert site.send(("ann", read, "read"))["added"] == 1
        assert site.page("ann")["degraded"]
        answer = site.http.put("/readers/ann", json={"age": 30})
        assert (answer.status_code, answer.headers["Retry-After"]) == (503, "1")
        server.ask("REPLICAOF", "NO", "ONE")
    server.ask("CONFIG", "SET", "maxmemory", 0, "min-replicas-to-write", 0)
    site.settle()
    assert sorted(site.ids("ann")) == others


@pytest.mark.slow
def test_a_claim_whose_reply_was_lost_counts_once(site, monkeypatch):
    site.stock(20)
    run = redis.run
    monkeypatch.setattr(
        redis, "run", lambda *given, **how: [run(*given, **how) for _ in range(2)][1]
    )
    assert len({*site.ids("ann"), *site.ids("ann")}) == 20


def test_a_claim_that_is_sent_again_after_a_post_counts_once(site, monkeypatch):
    site.stock(20)
    run, posts = redis.run, [np.array([(1, 5, 99, 0, EventType.READ, 0)], ACT)]

    def run_twice(*script, **options):
        run(*script, **options)
        if posts:
            reader_states.add_acts(["ann"], [posts.pop()], most=100)
        return run(*script, **options)

    monkeypatch.setattr(redis, "run", run_twice)
    site.page("ann")
    [state] = reader_states.load(["ann"])
    assert (len(state.reader.served), len(state.reader.acts)) == (10, 1)


def test_a_history_too_long_for_one_page_is_there_for_a_later_one(site, monkeypatch):
    read, *others = site.stock(3)
    site.send(("ann", read, "read"))
    redis.forget_all()
    made_whole = readers.made_whole
    monkeypatch.setattr(readers, "made_whole", lambda *given: sleep(0.1) or made_whole(*given))
    monkeypatch.setattr(
        settings, "STORE_TIMEOUTS", settings.STORE_TIMEOUTS._replace(page_on_database=0.05)
    )
    site.page("ann", peek=True)
    [state] = eventually(lambda: [s for s in reader_states.load(["ann"]) if s.whole])
    assert len(state.reader.acts) == 1
    assert sorted(site.ids("ann")) == others


@pytest.mark.boots
class TestOnACluster:
    @pytest.fixture(scope="class")
    @staticmethod
    def nodes():
        with clusters.redis_cluster() as nodes:
            yield nodes

    def test_it_cant_hold_the_queues(self, nodes):
        with pytest.raises(UserError, match="Set NEWSREC_BROKER_URL"):
            check_configured_stores(Config(redis_url=nodes[0].url))

    def test_a_hung_server_keeps_no_event_from_the_others_readers(
        self, site, nodes, use, monkeypatch
    ):
        [read] = site.stock(1)
        monkeypatch.setattr(settings, "STORE_TIMEOUTS", timeouts.OF_A_WEB_PROCESS)
        use(nodes[0])
        ids = [f"reader{number}" for number in range(30)]
        site.send(*((id, "other", "read") for id in ids))
        with nodes[1].hung():
            site.send(*((id, read, "read") for id in ids))
            pages = [site.page(id, peek=True) for id in ids]
        assert {(page["degraded"], len(page["items"])) for page in pages} == {(True, 1), (False, 0)}
        for node in nodes:
            node.ask("FLUSHALL")

    def test_a_page_follows_its_slot_while_it_moves_and_after(self, nodes, use):
        use(nodes[0])
        redis.call("SET", KEY, "kept")
        slot = nodes[0].ask("CLUSTER", "KEYSLOT", KEY)
        source, target, _ = sorted(nodes, key=lambda node: -node.ask("DBSIZE"))
        source_id, target_id = (node.ask("CLUSTER", "MYID") for node in (source, target))
        target.ask("CLUSTER", "SETSLOT", slot, "IMPORTING", source_id)
        source.ask("CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
        source.ask("MIGRATE", "127.0.0.1", target.port, KEY, 0, 10_000)
        assert value() == b"kept"
        for node in (target, source):
            node.ask("CLUSTER", "SETSLOT", slot, "NODE", target_id)
        assert value() == b"kept"
        source.kill()
        assert value() == b"kept"
