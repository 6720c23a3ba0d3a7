"""The whole product on PostgreSQL, a Redis Cluster and a MongoDB replica set."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest
from redis import RedisCluster

from newsrec.base import clock
from newsrec.storage.redis import key
from newsrec_core.time import DAY
from tests.support import clusters
from tests.support.processes import Installation, eventually
from tests.support.running import check_friends, export, ids, load, send, stock

pytestmark = pytest.mark.boots

SETTINGS = {"minute_seconds": 3, "fetch_private_networks": "127.0.0.1", "secret_key": "s" * 50}
BACKDATE_THE_RUNS = "UPDATE newsrec_jobrun SET started_at = now() - interval '25 hours'"
ANNS_PAGES = "SELECT 1 FROM log_exposures WHERE reader_id = 'ann'"
END_OF_LOG = """
    SELECT (SELECT max(sequence) FROM log_events) || '-' || max(sequence) FROM log_exposures"""
RUNS_OF = "SELECT job, outcome FROM newsrec_jobrun WHERE job LIKE %s AND status = %s"


@pytest.fixture(scope="module")
def cluster(postgres_server):
    with clusters.running(postgres_server) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def installation(cluster, tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("home"), **SETTINGS, **cluster.settings)


@pytest.fixture(scope="module")
def http(cluster, installation, tmp_path_factory):
    """A second home stands for a spare machine, whose workers take from the same queues."""
    spare = Installation(tmp_path_factory.mktemp("spare"), **SETTINGS, **cluster.settings)
    with (
        installation.up("--workers", 2) as running,
        spare.up("--only=stream,live,batch,scheduler,courier"),
        running.client(installation.insert_key()) as http,
    ):
        yield http


def test_two_web_processes_repeat_nothing(installation, http):
    imported = stock(installation, 60, "imported")
    paths = ["/readers/eve/recommended", "/readers/eve/hot"] * 3
    with ThreadPoolExecutor(6) as pool:
        pages = pool.map(lambda path: ids(http, path, category="imported"), paths)
    assert sorted(id for page in pages for id in page) == imported


def test_friends_shares_reach_a_page_an_inbox_and_a_webhook(installation, http):
    http.put("/articles/shared", json={"title": "Shared"}).raise_for_status()
    check_friends(installation, http, "shared")


def test_merged_and_erased_readers_stay_so(installation, http):
    events = [{"reader_id": id, "article_id": "x", "type": "read"} for id in ("cookie", "gone")]
    assert load(installation, "events", events * 2)["added"] == 2
    for source, target in (("cookie", "bob"), ("gone", "erased")):
        http.post(f"/readers/{target}/merge", json={"from": source}).raise_for_status()
    http.delete("/readers/erased").raise_for_status()
    assert load(installation, "events", events)["added"] == 0
    exported = export(installation, "events")
    assert [row["reader_id"] for row in exported if row["article_id"] == "x"] == ["bob"]


def test_an_overdue_night_runs_and_no_job_fails(cluster, http):
    with psycopg.connect(cluster.database_url, autocommit=True) as database:
        database.execute(BACKDATE_THE_RUNS)
        eventually(lambda: database.execute(RUNS_OF, ["lists", "done"]).fetchall(), 120)
        assert database.execute(RUNS_OF, ["%", "failed"]).fetchall() == []


def test_an_emptied_redis_rebuilds_itself(cluster, installation, http):
    """It comes last, since a job may fail as its keys go."""
    read, *others = stock(installation, 21)
    usual = {"article_id": others[0], "type": "read", "time": clock.now() - DAY}
    http.post("/events", json=[usual | {"reader_id": f"usual{n}"} for n in range(60)])
    send(http, ["ann"], read, "like")
    send(http, ["ann", *(f"reader{number}" for number in range(30))], read, "read")
    first = ids(http, "/readers/ann/recommended", category="a")
    with (
        closing(RedisCluster.from_url(cluster.redis_nodes[0].url)) as redis,
        psycopg.connect(cluster.database_url, autocommit=True) as database,
    ):

        def is_applied():
            return (
                redis.get(key("signals", "mark"))
                == database.execute(END_OF_LOG).fetchone()[0].encode()
            )

        eventually(lambda: database.execute(ANNS_PAGES).fetchall() and is_applied())
        eventually(lambda: redis.exists(key("trends", "board")), 60)
        redis.flushall()
        cluster.broker.ask("FLUSHALL")
        assert sorted(first + ids(http, "/readers/ann/hot", category="a")) == others
        eventually(is_applied)
        eventually(lambda: redis.zcard(key("hot", "values")))
        eventually(lambda: read in ids(http, "/hot", limit=2))
        eventually(lambda: redis.hlen(key("related", "lists")) >= len(others), 60)
        eventually(lambda: redis.exists(key("trends", "board")), 60)
