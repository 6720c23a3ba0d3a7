from pathlib import Path

import pytest
import redis

from newsrec.base.addresses import redis_url
from newsrec.base.config import Config
from newsrec.base.errors import UserError
from newsrec.base.home import Home
from newsrec.ops.runtime import embedded
from newsrec.ops.runtime.programs import REDIS
from newsrec.ops.runtime.servers import embedded_servers
from tests.support.processes import Installation, eventually

pytestmark = pytest.mark.boots


@pytest.fixture
def site(tmp_path: Path) -> Config:
    """With Redis alone embedded, since it starts at once."""
    Home(tmp_path).create()
    return Config(home=tmp_path, mongo_url="mongodb://unused.example")


def client(site: Config) -> redis.Redis:
    return redis.Redis.from_url(redis_url(site), decode_responses=True)


def server_id(site: Config) -> str | None:
    (server,) = embedded_servers(site)
    return client(site).info()["run_id"] if server.answers() else None


def program_on_path(
    folder: Path, version: str, monkeypatch: pytest.MonkeyPatch, name="redis-server", does=""
) -> Path:
    program = folder / name
    program.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo v={version} && exit\n{does}\n')
    program.chmod(0o700)
    monkeypatch.setenv("PATH", str(folder))
    return program


def test_a_server_outlives_its_starter_and_stops_with_its_last_user(site: Config) -> None:
    first, second = embedded.running(site), embedded.running(site)
    first.__enter__()
    started = server_id(site)
    with second:
        first.__exit__(None, None, None)
        assert server_id(site) == started is not None
    assert server_id(site) is None
    assert Installation(site.home).processes() == []


def test_data_survives_a_stop(site: Config) -> None:
    with embedded.running(site):
        client(site).set("kept", "yes")
    with embedded.running(site):
        assert client(site).get("kept") == "yes"


def test_a_killed_server_comes_back_and_is_reported(site: Config, caplog) -> None:
    with embedded.started(site) as monitor:
        monitor.wait_until_up()
        killed = server_id(site)
        (server,) = Installation(site.home).processes()
        server.kill()
        eventually(lambda: not server.is_running())
        assert eventually(lambda: server_id(site)) != killed
        monitor.keep_running()
    assert "Redis ended, and restarts. It was ended by a signal: Killed" in caplog.text
    with embedded.running(site):
        assert server_id(site)


def test_a_server_stops_with_its_killed_watchdog_and_both_are_replaced(site: Config) -> None:
    with embedded.started(site) as servers:
        servers.wait_until_up()
        client(site).set("kept", "yes")
        (server,) = Installation(site.home).processes()
        server.parent().kill()
        eventually(lambda: server not in Installation(site.home).processes())
        eventually(lambda: servers.keep_running() or server_id(site))
        assert client(site).get("kept") == "yes"
    assert Installation(site.home).processes() == []


@pytest.mark.parametrize(
    ("does", "says"),
    [
        ("ulimit -c 0; kill -ILL $$", "Illegal instruction.* needs AVX .* NEWSREC_MONGO_URL"),
        ("kill -KILL $$", "Killed.* memory runs out"),
        ("echo one; echo two; exit 3", r"status 3\. It said: two\. .*mongodb/server\.log has more"),
        ("echo $GLIBC_TUNABLES", r"said: glibc.pthread.rseq=0:glibc.pthread.rseq=1\."),
    ],
)
def test_a_server_that_dies_at_its_start_is_reported_with_the_cause(site, monkeypatch, does, says):
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.pthread.rseq=0")
    program_on_path(site.home, "8.0.0", monkeypatch, "mongod", does)
    mongodb_alone = Config(home=site.home, redis_url="redis://unused.example")
    with pytest.raises(UserError, match=says), embedded.running(mongodb_alone):
        pass


def test_mongodbs_own_complaint_is_quoted(site):
    (site.home / "mongodb").mkdir()
    (site.home / "mongodb" / "storage.bson").write_text("damaged")
    mongodb_alone = Config(home=site.home, redis_url="redis://unused.example")
    with pytest.raises(UserError, match=r"said: .*metadata file"), embedded.running(mongodb_alone):
        pass


def test_a_program_on_path_is_used_only_if_new_enough(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    assert program_on_path(tmp_path, "7.10.1", monkeypatch) == REDIS.locate()
    assert program_on_path(tmp_path, "7.0.15", monkeypatch) != REDIS.locate()
