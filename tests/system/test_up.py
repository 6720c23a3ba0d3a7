"""`newsrec up` with two web processes and a worker: its metrics, logs, HTTPS and supervision."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest
from celery import Celery
from django.contrib.auth.hashers import check_password

from newsrec.base.addresses import broker_url
from newsrec.base.config import Config
from newsrec.ops.runtime.listening import raise_open_file_limit
from newsrec.scheduling.queues import app
from tests.support.processes import Installation, eventually, free_port
from tests.web.monitoring.scraping import samples

pytestmark = pytest.mark.boots

HOT = ("GET", "/api/v1/readers/<id>/hot", "200")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Installation(
        tmp_path_factory.mktemp("home"),
        access_log=True,
        mail_url="smtp://me:hunter2@mail.example",
        public_url="https://news.example/recs",
        trusted_proxies="127.0.0.1",
    )
    home.prefix = ("sh", "-c", 'ulimit -Sn 1024 && exec "$@"', "sh")  # as most terminals have it
    return home


@pytest.fixture(scope="module")
def running(home):
    with home.up("--only", "web,live", "--workers", 2) as running:
        yield running


@pytest.fixture(scope="module")
def key(home, running):
    return home.insert_key("server")


@pytest.fixture(scope="module")
def http(running, key):
    """A connection for each request, so that both processes get some."""
    headers = {"Authorization": f"Bearer {key}", "Connection": "close"}
    with httpx.Client(base_url=running.url, headers=headers, timeout=30) as client:
        yield client


def records(running, **wanted):
    found = [json.loads(line) for line in running.output.split("\n")[:-1] if line.startswith("{")]
    return [each for each in found if wanted.items() <= each.items()]


def test_metrics_need_a_key(http):
    assert http.get("/metrics", headers={"Authorization": ""}).status_code == 401


def test_any_process_reports_the_requests_of_all(running, http):
    def served_by_both():
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda n: http.get(f"/recs/api/v1/readers/{n}/hot"), range(8)))
        return len({each["pid"] for each in records(running, route=HOT[1])}) == 2

    eventually(served_by_both, 60)
    served = len(records(running, route=HOT[1], status=200))
    eventually(lambda: samples(http.get("/metrics")).get(("http_requests_total", *HOT)) == served)
    for _ in range(4):
        found = samples(http.get("/metrics", headers={"Host": "10.0.0.5:8000"}))
        assert found["http_request_duration_seconds_bucket", "+Inf", *HOT] == served


def test_a_request_id_is_kept_only_if_it_is_well_formed(http):
    def answered(id):
        return http.get("/healthz", headers={"X-Request-ID": id}).headers["X-Request-ID"]

    assert answered("edge-1") == "edge-1"
    made = {answered(id) for id in ("", 'a "b"', "x" * 129)}
    assert [len(id) for id in made] == [32] * 3


def test_a_failed_requests_records_have_its_id_and_no_secret(home, running, http, key):
    home.rows("django", "ALTER TABLE newsrec_account RENAME TO hidden")
    try:
        headers = {"X-Request-ID": "edge-2", "Cookie": "csrftoken=in-a-cookie"}
        assert http.get("/recs/reset/1/in-a-path?x=in-a-query", headers=headers).status_code >= 500
    finally:
        home.rows("django", "ALTER TABLE hidden RENAME TO newsrec_account")
    loggers = {each["logger"] for each in records(running, request_id="edge-2")}
    assert {"django.request", "newsrec.access"} <= loggers
    assert "in-a-" not in running.output
    assert key not in running.output


def test_a_failed_tasks_record_has_its_id_and_no_secret(home, running):
    options = app.conf.broker_transport_options
    with Celery(set_as_current=False, fixups=[]) as sender:
        sender.conf.update(
            broker_url=broker_url(Config(home.home)), broker_transport_options=options
        )
        task = sender.send_task("newsrec.tasks.pace", kwargs={"hunter2": 1}, queue="live")
    [record] = eventually(lambda: records(running, task_id=task.id), 60)
    assert "unexpected keyword argument '***'" in record["exception"]
    assert "hunter2" not in running.output


def test_pages_insist_on_https_and_probes_do_not(http):
    plain = {"X-Forwarded-Proto": "http"}
    moved = http.get("/recs/hot?a=1", headers=plain)
    assert (moved.status_code, moved.headers["Location"]) == (
        301,
        "https://news.example/recs/hot?a=1",
    )
    assert http.get("/readyz", headers=plain).status_code == 200
    for headers in ({"X-Forwarded-Proto": "https"}, {}):  # a proxy may not say
        page = http.get("/recs/desk/login/", headers=headers)
        assert page.headers["Strict-Transport-Security"] == "max-age=2592000"
        assert "; Secure" in page.headers["Set-Cookie"]


def test_metrics_and_doctor_name_a_store_that_hangs(home, http):
    [mongodb] = [each for each in home.processes() if each.name() == "mongod"]
    mongodb.suspend()
    try:
        with ThreadPoolExecutor() as pool:
            doctor = pool.submit(home.run, "doctor", "--json", check=False)
            found = samples(http.get("/metrics"))
    finally:
        mongodb.resume()
    assert (found["store_up", "mongodb"], found["store_up", "redis"]) == (0, 1)
    findings = json.loads(doctor.result().stdout)["findings"]
    [fault] = [each for each in findings if each["level"] == "fault"]
    assert (fault["check"], doctor.result().returncode) == ("mongodb", 1)
    assert "server.log" in fault["fix"]


def test_a_killed_web_process_is_replaced_and_recorded_while_the_other_serves(home, running, http):
    killed, other = home.named("web server")
    killed.kill()
    [record] = eventually(lambda: records(running, logger="newsrec.ops.runtime.supervisor"))
    assert record["message"].startswith("The web server process ended (Killed)")
    assert http.get("/readyz").status_code == 200
    eventually(lambda: len(home.named("web server")) == 2)
    assert other.is_running()
    plain = [line for line in running.output.splitlines() if not line.startswith("{")]
    assert plain[2:] == ["newsrec is ready at https://news.example/recs/"]  # after the password


def status_of(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, verify=False).status_code
    return None


def test_prints_its_address_and_the_admins_password(home, running):
    (password,) = re.findall(r"with the password (\S+)", running.output)
    ((stored,),) = home.rows("django", "SELECT password FROM auth_user")
    assert check_password(password, stored)
    assert "newsrec is ready at https://news.example/recs/\n" in running.output


@pytest.mark.parametrize("prefix", ["", "/recs"])
def test_serves_static_files(running, prefix):
    answer = httpx.get(f"{running.url}{prefix}/static/admin/css/base.css")
    assert answer.status_code == 200
    assert answer.headers["Content-Type"].startswith("text/css")


def test_answers_while_many_bodies_are_half_sent(running):
    raise_open_file_limit()
    address = ("127.0.0.1", httpx.URL(running.url).port)
    half = b"POST /api/v1/events HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n["
    with ExitStack() as connections:
        for _ in range(2200):  # so that one of the two processes has over 1,024
            connections.enter_context(socket.create_connection(address, 10)).sendall(half)
        assert httpx.get(f"{running.url}/healthz").status_code == 200
        assert httpx.post(f"{running.url}/api/v1/events", json=[]).status_code == 401


def test_refuses_a_second_in_its_home(home, running):
    assert "already running" in home.run("up", "--port", free_port(), check=False).stderr


def test_restarts_killed_web_processes_which_listen_only_once_ready(home, running):
    for server in (killed := home.named("web server")):
        server.kill()
    eventually(lambda: not any(each.is_running() for each in killed))
    assert eventually(lambda: status_of(f"{running.url}/readyz"), 120) == 200


def test_nothing_outlives_it_when_it_is_killed(home, running):
    """The last in this file, since it ends the site that they share."""
    assert {"mongod", "redis-server"} <= {each.name() for each in home.processes()}
    running.process.kill()
    eventually(lambda: not home.processes())
