"""A request's way from the server to a view."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

import httpx
import pytest
from django.http import HttpRequest, JsonResponse, StreamingHttpResponse
from django.urls import path, re_path

from newsrec.base.config import Config
from newsrec.pages.web_state import WebState
from newsrec.web.server.bodies import BodyLimits
from newsrec.web.server.bridge import Bridge
from newsrec.web.server.site import SiteApplication

FORWARDED = {
    "X-Forwarded-For": "198.51.100.1, 203.0.113.7, 10.0.0.2",
    "X-Forwarded-Proto": "https",
    "X-Forwarded-Host": "news.example",
}


def echo(request: HttpRequest) -> JsonResponse:
    return JsonResponse(
        {
            "route": request.path_info,
            "path": request.path,
            "middleware": hasattr(request, "session"),
            "body": request.body.decode(),
            "from": [request.META["REMOTE_ADDR"], request.scheme, request.META["HTTP_HOST"]],
        }
    )


def download(request: HttpRequest) -> StreamingHttpResponse:
    return StreamingHttpResponse(bytes([n]) * 10_000 for n in range(100))


class Routes:
    urlpatterns = [path("download", download), re_path("", echo)]


@pytest.fixture(autouse=True)
def routes(settings: Any, db: None) -> None:
    settings.ROOT_URLCONF = Routes


def ask(url: str, site: Config | None = None, method: str = "GET", **more: Any) -> httpx.Response:
    application: Any = Bridge(
        SiteApplication(site or Config(), WebState()), threads=1, limits=BodyLimits(100)
    )

    async def request() -> httpx.Response:
        async with httpx.AsyncClient(transport=httpx.ASGITransport(application)) as client:
            return await client.request(method, f"http://localhost{url}", **more)

    return asyncio.run(request())


@pytest.mark.parametrize(
    ("url", "middleware"),
    [("/api/v1/hot", False), ("/readyz", False), ("/api/v1/docs", True), ("/desk/", True)],
)
def test_only_pages_pass_through_middleware(url: str, middleware: bool) -> None:
    assert ask(url).json()["middleware"] is middleware


@pytest.mark.parametrize("article", ["a%2Frelated", "a/related", "100%25", "caf%C3%A9"])
def test_api_routes_see_the_path_as_it_was_sent(article: str) -> None:
    url = f"/api/v1/articles/{article}"
    assert ask(f"{url}?limit=3").json()["route"] == url


def test_pages_see_the_decoded_path() -> None:
    assert ask("/caf%C3%A9").json()["route"] == "/café"


@pytest.mark.parametrize(
    ("url", "route"),
    [
        ("/recs/api/v1/hot", "/api/v1/hot"),
        ("/api/v1/hot", "/api/v1/hot"),
        ("/recs/desk/", "/desk/"),
        ("/recs", "/"),
        ("/recsys", "/recsys"),
    ],
)
def test_the_prefix_may_be_stripped_or_not(url: str, route: str) -> None:
    seen = ask(url, Config(path_prefix="/recs")).json()
    assert (seen["route"], seen["path"]) == (route, f"/recs{route}")


def test_a_trusted_proxy_names_the_client_scheme_and_host() -> None:
    site = Config(trusted_proxies=("127.0.0.1", "10.0.0.0/8"))
    seen = ask("/readyz", site, headers=FORWARDED).json()
    assert seen["from"] == ["203.0.113.7", "https", "news.example"]


def test_anyone_else_is_not_believed(caplog: pytest.LogCaptureFixture) -> None:
    seen = ask("/readyz", Config(trusted_proxies=("10.0.0.0/8",)), headers=FORWARDED).json()
    assert seen["from"] == ["127.0.0.1", "http", "localhost"]
    assert "NEWSREC_TRUSTED_PROXIES" in caplog.text


def test_a_chunked_body_arrives_whole() -> None:
    async def chunks() -> AsyncIterator[bytes]:
        yield b"one "
        yield b"two"

    assert ask("/api/v1/events", method="POST", content=chunks()).json()["body"] == "one two"


def test_a_body_over_the_limit_is_refused_with_the_limit() -> None:
    assert ask("/api/v1/events", method="POST", content=b"x" * 100).status_code == 200
    answer = ask("/api/v1/events", method="POST", content=b"x" * 101)
    assert answer.status_code == 413
    assert "at most 100 bytes" in answer.json()["detail"]


def test_a_long_answer_arrives_whole() -> None:
    assert ask("/download").content == b"".join(bytes([n]) * 10_000 for n in range(100))
