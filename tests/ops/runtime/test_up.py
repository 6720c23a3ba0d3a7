import json
import re
import socket
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress

import httpx
import psutil
import pytest
import redis
from django.contrib.auth.hashers import check_password

from newsrec.base.addresses import redis_url
from newsrec.base.config import Config
from newsrec.ops.runtime.listening import raise_open_file_limit
from tests.support.processes import Installation, Running, eventually, free_port

pytestmark = pytest.mark.boots


def child(running: Running, word: str) -> psutil.Process | None:
    children = psutil.Process(running.process.pid).children()
    return next((each for each in children if word in each.cmdline()), None)


def status_of(url: str) -> int | None:
    with suppress(httpx.TransportError):
        return httpx.get(url, verify=False).status_code
    return None


def rows(site: Installation, query: str) -> list[tuple[str, ...]]:
    with closing(sqlite3.connect(site.home / "django.sqlite3")) as database:
        return database.execute(query).fetchall()


@pytest.fixture(scope="module")
def site(tmp_path_factory: pytest.TempPathFactory) -> Installation:
    home = tmp_path_factory.mktemp("home")
    site = Installation(home, minute_seconds=1, time_zone="Asia/Tokyo", nightly_at="04:30")
    site.prefix = ("sh", "-c", 'ulimit -Sn 1024 && exec "$@"', "sh")  # as most terminals have it
    return site


class TestARunningSite:
    @pytest.fixture(scope="class")
    @staticmethod
    def running(site: Installation) -> Iterator[Running]:
        with site.up("--public-url", "https://news.example/recs") as running:
            yield running

    def test_prints_its_address_and_the_admins_password(
        self, site: Installation, running: Running
    ) -> None:
        (password,) = re.findall(r"with the password (\S+)", running.output)
        ((stored,),) = rows(site, "SELECT password FROM auth_user")
        assert check_password(password, stored)
        assert "newsrec is ready at https://news.example/recs/\n" in running.output

    @pytest.mark.parametrize("prefix", ["", "/recs"])
    def test_serves_static_files(self, running: Running, prefix: str) -> None:
        answer = httpx.get(f"{running.url}{prefix}/static/admin/css/base.css")
        assert answer.status_code == 200
        assert answer.headers["Content-Type"].startswith("text/css")

    def test_answers_while_many_bodies_are_half_sent(self, running: Running) -> None:
        raise_open_file_limit()
        address = ("127.0.0.1", httpx.URL(running.url).port)
        half = b"POST /api/v1/events HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n["
        with ExitStack() as connections:
            for _ in range(1100):
                connections.enter_context(socket.create_connection(address, 10)).sendall(half)
            assert httpx.get(f"{running.url}/healthz").status_code == 200
            assert httpx.post(f"{running.url}/api/v1/events", json=[]).status_code == 401

    def test_refuses_a_second_in_its_home(self, site: Installation, running: Running) -> None:
        assert "already running" in site.run("up", "--port", free_port(), check=False).stderr

    def test_schedules_the_night_in_its_time_zone(
        self, site: Installation, running: Running
    ) -> None:
        query = """
            SELECT hour, minute, timezone, queue FROM django_celery_beat_periodictask
            JOIN django_celery_beat_crontabschedule AS crontab ON crontab.id = crontab_id
            WHERE task = 'newsrec.tasks.nightly'
        """
        assert eventually(lambda: rows(site, query)) == [("4", "30", "Asia/Tokyo", "batch")]

    def test_queues_an_expiring_task_each_minute_for_a_worker_of_its_own(
        self, site: Installation, running: Running
    ) -> None:
        queues = redis.Redis.from_url(redis_url(Config(site.home)))
        worker = eventually(lambda: child(running, "--queues=live"))
        worker.suspend()
        try:
            waiting = eventually(lambda: queues.lindex("newsrec:celery:live", 0))
        finally:
            worker.resume()
        assert json.loads(waiting)["headers"]["expires"] is not None
        eventually(lambda: queues.llen("newsrec:celery:live") == 0)

    def test_restarts_a_killed_web_server_which_listens_only_once_ready(
        self, running: Running
    ) -> None:
        server = eventually(lambda: child(running, "granian"))
        (worker,) = (
            each for each in server.children() if "--multiprocessing-fork" in each.cmdline()
        )
        server.kill()
        eventually(lambda: "The web server ended" in running.output)
        assert eventually(lambda: status_of(f"{running.url}/readyz"), 120) == 200
        assert not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE

    def test_nothing_outlives_it_when_it_is_killed(
        self, site: Installation, running: Running
    ) -> None:
        """The last in its class, since it ends the site that they share."""
        assert {"mongod", "redis-server"} <= {each.name() for each in site.processes()}
        running.process.kill()
        eventually(lambda: not site.processes())
