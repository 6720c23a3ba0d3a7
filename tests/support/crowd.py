"""Readers and writers who keep a running site busy, and note how each request fared."""

import itertools
import json
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import httpx

from tests.support.processes import Installation, eventually

ORIGIN = "https://paper.example"

Request = Callable[[int], httpx.Response]  # from a number that no other request has


class Answer(NamedTuple):
    kind: str
    number: int
    sent_at: float
    seconds: float
    status: int  # 0 if none came
    retry_after: str | None
    body: dict[str, Any]


class Crowd:
    """It stocks the site with articles, and with a reader `fan` who follows `star`."""

    def __init__(self, installation: Installation, url: str, articles: int) -> None:
        self._numbers = itertools.count()
        self.articles = [f"a{number}" for number in range(articles)]
        key = installation.insert_key()
        public = installation.insert_key("public", ORIGIN, limit=10**7)
        self._public = {"params": {"key": public}, "headers": {"Origin": ORIGIN}}
        self.http = httpx.Client(
            base_url=f"{url}/api/v1", headers={"Authorization": f"Bearer {key}"}, timeout=20
        )
        rows = [{"id": id, "title": id, "url": f"{ORIGIN}/{id}"} for id in self.articles]
        (file := installation.home / "articles.json").write_text(json.dumps(rows))
        installation.call("import", "articles", file)
        self.http.put("/readers/fan/follows/star").raise_for_status()
        like = {"reader_id": "star", "article_id": "a1", "type": "like"}
        self.http.post("/events", json=[like]).raise_for_status()
        self._pass = self._widget("pass", None).raise_for_status().json()["reader"]

    @property
    def pages(self) -> dict[str, Request]:
        get, page = self.http.get, {"reader": self._pass, "url": f"{ORIGIN}/a0"}
        return {
            "known": lambda _: get("/readers/ann/recommended"),
            "newcomer": lambda n: get(f"/readers/new{n}/recommended"),
            "follower": lambda _: get("/readers/fan/recommended"),
            "hot": lambda _: get("/readers/ann/hot"),
            "public hot": lambda _: get("/hot"),
            "related": lambda n: get(f"/articles/a0/related?reader_id=new{n}"),
            "picks": lambda _: self._widget("picks", page | {"list": "recommended"}),
            "related picks": lambda _: self._widget("picks", page | {"list": "related"}),
        }

    @property
    def writes(self) -> dict[str, Request]:
        return {
            "event": self._event,
            "article": lambda n: self.http.put(f"/articles/new{n}", json={"title": f"New {n}"}),
            "profile": lambda n: self.http.put(f"/readers/writer{n}", json={"age": 30}),
        }

    def ask(self, kind: str, request: Request) -> Answer:
        number, sent_at = next(self._numbers), time.monotonic()
        try:
            response = request(number)
        except httpx.TransportError:
            response = httpx.Response(0)
        seconds, headers = time.monotonic() - sent_at, response.headers
        body = response.json() if "json" in headers.get("Content-Type", "") else {}
        status = response.status_code
        return Answer(kind, number, sent_at, seconds, status, headers.get("Retry-After"), body)

    @contextmanager
    def busy(self, *threads: Mapping[str, Request], pause: float) -> Iterator[list[Answer]]:
        """Each thread makes its requests in turn, over and over. The list grows as they end."""
        answers: list[Answer] = []
        stop = threading.Event()

        def work(requests: Mapping[str, Request]) -> None:
            for kind, request in itertools.cycle(requests.items()):
                if stop.wait(pause):
                    return
                answers.append(self.ask(kind, request))

        workers = [threading.Thread(target=work, args=(each,)) for each in threads]
        for worker in workers:
            worker.start()
        try:
            yield answers
        finally:
            stop.set()
            for worker in workers:
                worker.join()

    def wait_until_all_is_well(self) -> None:
        def is_well(kind: str, request: Request) -> bool:
            answer = self.ask(kind, request)
            return httpx.codes.is_success(answer.status) and not answer.body.get("degraded")

        for kind, request in (self.pages | self.writes).items():
            eventually(partial(is_well, kind, request), 60)

    def _event(self, number: int) -> httpx.Response:
        event = {"id": f"e{number}", "reader_id": f"doer{number}", "article_id": "a2"}
        return self.http.post("/events", json=[event | {"type": "read"}])

    def _widget(self, route: str, body: object) -> httpx.Response:
        return self.http.post(f"/widget/{route}", json=body, **self._public)  # type: ignore[arg-type]
