"""One night on real processes: two beats, clocks that skip its time, and a killed worker."""

import struct
import subprocess
import time
from collections import Counter
from contextlib import contextmanager, suppress

import psutil
import pytest
from redis import Redis

from newsrec.base.addresses import redis_url
from newsrec.base.child import python
from newsrec.base.config import Config
from newsrec.scheduling.registry import nightly_jobs
from newsrec.storage.redis import key
from tests.support.processes import Installation, eventually

pytestmark = pytest.mark.boots

ZONE = "Europe/Paris"
ONLY_BY_NIGHT = {job.name for job in nightly_jobs()} - {"hot", "model"}
OPENED_AN_HOUR_AGO = """
    INSERT INTO newsrec_jobrun (job, status, started_at, outcome)
    VALUES ('hot', 'done', datetime('now', '-1 hour'), '')"""


def write_zone(folder, change):
    """A zone file (RFC 8536) in which the clocks go from 02:00 to 03:00 at that Unix time."""
    offset = (2 * 3600 - change + 43_200) % 86_400 - 43_200
    header = struct.pack(">4s16x6I", b"TZif", 0, 0, 0, 1, 2, 2)
    kinds = struct.pack(">iBBiBB", offset, 0, 0, offset + 3600, 1, 0)
    (folder / ZONE).parent.mkdir()
    (folder / ZONE).write_bytes(header + struct.pack(">iB", change, 1) + kinds + b"Z\0")


def runs(site, job):
    query = "SELECT status, outcome FROM newsrec_jobrun WHERE job = ? ORDER BY id"
    return site.rows("django", query, job)


@contextmanager
def second_beat(site):
    command = python("celery", "--app=newsrec.celery", "--quiet", "--skip-checks", "beat")
    with subprocess.Popen(command, env=site.environment) as beat:
        try:
            yield beat
        finally:
            beat.kill()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    zones = tmp_path_factory.mktemp("zones")
    write_zone(zones, change=int(time.time()) // 60 * 60)
    settings = {"minute_seconds": 1, "time_zone": ZONE, "nightly_at": "02:00"}
    site = Installation(tmp_path_factory.mktemp("home"), **settings)
    site.environment["PYTHONTZPATH"] = str(zones)
    return site


@pytest.fixture(scope="module")
def running(site):
    with site.up("--only=batch,scheduler") as running, second_beat(site) as beat:
        yield running
        assert beat.poll() is None


@pytest.fixture
def redis(site, running):
    with Redis.from_url(redis_url(Config(site.home))) as redis:
        yield redis


def test_each_job_is_done_once(site, running, redis):
    # The night's first job waits for whoever has this, so it is sure to be under way when killed.
    redis.set(holder := key("leases", "related:worker"), "the test")
    site.rows("django", OPENED_AN_HOUR_AGO)
    eventually(lambda: runs(site, "related"), 90)
    for worker in site.named("batch worker"):
        with suppress(psutil.NoSuchProcess):  # one that had no more to do
            worker.kill()
    redis.delete(holder)

    eventually(
        lambda: [status for status, _ in runs(site, nightly_jobs()[-1].name)] == ["done"], 120
    )
    eventually(lambda: runs(site, "related")[-1][0] == "done", 60)
    ticks = len(runs(site, "rollups"))
    eventually(lambda: len(runs(site, "rollups")) > ticks + 2)  # in which nothing may start again
    killed, again = runs(site, "related")
    assert killed == ("failed", "Its process ended before it did.")
    done = site.rows("django", "SELECT job FROM newsrec_jobrun WHERE status = 'done'")
    assert Counter(job for (job,) in done if job in ONLY_BY_NIGHT) == Counter(ONLY_BY_NIGHT)
    assert again[0] == "done"


def test_beat_and_the_worker_go_on_after_redis_is_killed_and_emptied(site, redis):
    server = psutil.Process(redis.info()["process_id"])
    redis.flushall()
    server.kill()
    eventually(lambda: not server.is_running())
    ticks = len(runs(site, "rollups"))
    eventually(lambda: len(runs(site, "rollups")) > ticks + 1, 60)
    assert len(runs(site, nightly_jobs()[-1].name)) == 1
