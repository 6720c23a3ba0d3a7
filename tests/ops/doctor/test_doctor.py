import json
import os
import socket
import time
from contextlib import ExitStack, contextmanager

import pytest
from django.conf import settings
from django.db.migrations.recorder import MigrationRecorder

from newsrec.base.config import Config, config
from newsrec.base.home import Home
from newsrec.celery import app
from newsrec.models import ApiKey, FeedSource, JobRun
from newsrec.ops.doctor import setup
from newsrec.ops.doctor.examination import examine
from newsrec.ops.runtime.installation import home_locked
from newsrec.scheduling.job import Job
from newsrec.scheduling.registry import all_jobs
from newsrec.storage import mongo, redis, refresh_barrier
from newsrec.storage.lease import Lease
from newsrec_core.time import MINUTE
from tests.support.processes import Installation, eventually, free_port
from tests.support.servers import Redis


@pytest.fixture(autouse=True)
def a_free_port_and_disk(configure, monkeypatch):
    configure(port=free_port())
    monkeypatch.setattr(setup, "LITTLE_FREE", setup.LEAST_FREE)


def complaints(findings=None):
    """The level of each check that found something. Each must say how to fix it."""
    found = [each for each in findings or examine(config()) if each.level != "ok"]
    assert all(each.fix for each in found)
    return {each.check: each.level for each in found}


def fix_for(check):
    return next(each.fix for each in examine(config()) if each.check == check and each.fix)


@pytest.fixture
def stocked(site):
    [article] = site.stock(1)
    site.send(("ann", article, "read"))
    site.settle()
    return site


@contextmanager
def as_if_running(*leases):
    """What `up` and its processes leave in the home and in Redis, an hour after its start."""
    with home_locked(config()), ExitStack() as held:
        os.utime(Home(config().home).lock("up"), (time.time() - 3600,) * 2)
        for name in leases:
            held.enter_context(Lease(name).taken(wait=True))
        refresh_barrier.acknowledge("web:1", 0)
        yield


@pytest.mark.boots
def test_a_missing_home_is_a_fault_and_is_not_made(tmp_path):
    home = Installation(tmp_path / "new")
    done = home.call("doctor", check=False)
    assert (done.returncode, "it doesn't exist" in done.stdout) == (1, True)
    assert not home.home.exists()


@pytest.mark.boots
def test_a_bad_setting_is_a_finding(tmp_path):
    done = Installation(tmp_path, workers="many").call("doctor", "--json", check=False)
    said = json.loads(done.stdout)
    assert (done.returncode, said["ok"]) == (1, False)
    assert "NEWSREC_WORKERS must be a whole number" in said["findings"][0]["message"]


def test_a_store_that_is_down_is_named_without_its_password(site, configure):
    configure(broker_url=f"redis://me:hunter2@127.0.0.1:{free_port()}")
    findings = examine(config())
    assert complaints(findings) == {"broker": "fault"}
    assert "correct NEWSREC_BROKER_URL" in str(findings)
    assert "hunter2" not in str(findings)


def test_a_healthy_site_has_no_complaint_stopped_or_running(stocked):
    assert complaints() == {}
    for job in all_jobs():
        Job(job, lambda time: "").run()
    with as_if_running("web:1", "fold", "push:courier"):
        assert complaints() == {}


def test_dead_processes_are_told_apart(stocked):
    JobRun.objects.all().delete()
    with as_if_running():
        assert complaints() == dict.fromkeys(("web", "stream", "scheduler", "courier"), "fault")
        app.send_task("newsrec.tasks.pace")
        assert "scheduler" not in complaints()
        assert "with live among its parts" in fix_for("workers")


def test_an_empty_site_gets_advice_and_passes(site):
    ApiKey.objects.all().delete()
    assert complaints() == dict.fromkeys(("articles", "keys", "events"), "warning")


def test_old_articles_a_failing_feed_and_a_failed_job(site):
    site.stock(1, hours_old=80)
    FeedSource.objects.create(url="https://example.com/feed?auth=abc", failures=4)
    Job("groups", lambda time: str(1 / 0)).run()
    findings = examine(config())
    expected = {"articles": "warning", "events": "warning", "feeds": "warning", "jobs": "fault"}
    assert complaints(findings) == expected
    assert "auth=abc" not in str(findings)


def test_a_redis_that_evicts(stocked):
    redis.client().config_set("maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
    try:
        assert complaints() == {"redis": "fault"}
        assert "noeviction" in fix_for("redis")
    finally:
        redis.client().config_set("maxmemory", "0", "maxmemory-policy", "noeviction")


def test_a_clock_that_differs_from_the_stores(stocked, pass_time):
    pass_time(MINUTE)
    others = ("broker", "sql") if config().database_url else ()  # SQLite has no clock of its own
    assert complaints() == dict.fromkeys(("redis", "mongodb", *others), "fault")


def test_pending_migrations_and_data_from_a_later_version(stocked):
    last = MigrationRecorder.Migration.objects.filter(app="newsrec").latest("name")
    meta = mongo.database()["meta"]
    last.delete()
    meta.update_one({"_id": "format"}, {"$inc": {"version": 1}})
    try:
        assert "migrates" in fix_for("sql")
        assert "Upgrade newsrec" in fix_for("mongodb")
    finally:
        last.save()
        meta.update_one({"_id": "format"}, {"$inc": {"version": -1}})


def test_a_taken_port_and_a_full_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(setup, "LEAST_FREE", 10**18)
    with socket.create_server(("127.0.0.1", 0)) as other:
        findings = examine(Config(tmp_path, port=other.getsockname()[1]))
    assert complaints(findings) == {"port": "fault", "disk": "fault"}


def test_a_careless_setup(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSREC_PROT", "80")
    tmp_path.chmod(0o755)
    (tmp_path / "newsrec.env").touch()
    (tmp_path / "newsrec.env").chmod(0o644)
    findings = examine(Config(tmp_path, port=free_port(), public_url="http://news.example"))
    assert complaints(findings) == dict.fromkeys(("settings", "home", "https", "mail"), "warning")
    assert "Did you mean NEWSREC_PORT?" in str(findings)


def test_a_home_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    assert complaints(examine(Config(tmp_path / "file" / "home"))) == {"home": "fault"}


@pytest.mark.boots
def test_a_wrong_password_and_a_damaged_database(tmp_path, stores):
    Home(tmp_path).create()
    Home(tmp_path).django_database.write_bytes(b"not a database" * 100)
    with Redis("--requirepass", "right") as server:
        eventually(lambda: _listens(server.port))
        url = f"redis://:hunter2@127.0.0.1:{server.port}"
        home = Installation(tmp_path, redis_url=url, mongo_url=settings.MONGO_URL)
        done = home.call("doctor", "--json", check=False)
    faults = {f["check"]: f for f in json.loads(done.stdout)["findings"] if f["level"] == "fault"}
    assert faults.keys() == {"redis", "sql"}
    assert "password" in faults["redis"]["message"]
    assert "restore" in faults["sql"]["fix"]
    assert "hunter2" not in done.stdout + done.stderr


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
