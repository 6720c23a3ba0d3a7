import asyncio
import gzip
import socket
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from newsrec.fetcher.errors import FetchError
from newsrec.fetcher.fetch import FetchResponse, Limits, Request, fetch
from tests.support.web_server import Handler, Reply, Server, redirect, running

LIMITS = Limits(seconds=10, size=10_000, private_networks=("127.0.0.1",))


def get(url: str, **limits: Any) -> FetchResponse:
    return asyncio.run(fetch(Request(url), replace(LIMITS, **limits)))


def resolve_in_turn(monkeypatch: pytest.MonkeyPatch, *addresses: str) -> None:
    answers = iter(addresses)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (next(answers), 0))])


def test_follows_redirects_and_decompresses(web: Server) -> None:
    final = web.serve("/new", Reply(gzip.compress(b"hello"), headers={"Content-Encoding": "gzip"}))
    answer = get(web.serve("/old", redirect("new")))
    assert (answer.url, answer.status, answer.body) == (final, 200, b"hello")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_refuses_loopback_however_it_is_spelled(web: Server, host: str) -> None:
    with pytest.raises(FetchError, match="NEWSREC_FETCH_PRIVATE_NETWORKS"):
        get(f"http://{host}:{web.server_port}/", private_networks=())
    assert web.visits == []


def test_checks_the_address_of_each_redirect(web: Server) -> None:
    with running(Server("127.0.0.2")) as inner:
        with pytest.raises(FetchError, match=r"private address 127\.0\.0\.2"):
            get(web.serve("/", redirect(inner.serve("/", "secret"))))
        assert inner.visits == []


def test_connects_to_the_address_it_checked(web: Server, monkeypatch: pytest.MonkeyPatch) -> None:
    web.serve("/", "checked")
    with running(Server("127.0.0.2", web.server_port)) as inner:
        resolve_in_turn(monkeypatch, "127.0.0.1", "127.0.0.2")
        assert get(f"http://localhost:{web.server_port}/").body == b"checked"
        assert inner.visits == []
    assert web.visits[0].headers["Host"] == f"localhost:{web.server_port}"


def test_a_redirect_must_stay_on_the_web(web: Server, tmp_path: Path) -> None:
    with pytest.raises(FetchError, match="not an http"):
        get(web.serve("/", redirect((tmp_path / "feed.xml").as_uri())))


def test_gives_up_on_a_loop_of_redirects(web: Server) -> None:
    with pytest.raises(FetchError, match="redirects more than 5 times"):
        get(web.serve("/", redirect("/")))
    assert len(web.visits) == 6


@pytest.mark.parametrize(
    "reply",
    [
        Reply(bytes(10_001)),
        Reply(gzip.compress(bytes(10**6)), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["plain", "compressed"],
)
def test_stops_at_the_size_limit(web: Server, reply: Reply) -> None:
    with pytest.raises(FetchError, match="larger than 10,000 bytes"):
        get(web.serve("/", reply))


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_trickle_does_not_extend_the_time_limit(web: Server, start: bytes) -> None:
    def trickle(handler: Handler) -> None:
        handler.wfile.write(start)
        for _ in range(200):
            handler.wfile.write(b"x")
            time.sleep(0.05)

    with pytest.raises(FetchError, match=r"took more than 0\.3 s"):
        get(web.serve("/", trickle), seconds=0.3)


def test_a_post_is_not_sent_on_to_a_redirect(web: Server) -> None:
    answer = asyncio.run(fetch(Request(web.serve("/hook", redirect("/other")), body=b"{}"), LIMITS))
    assert answer.status == 302
    assert [(visit.path, visit.body) for visit in web.visits] == [("/hook", b"{}")]
