"""Steady traffic over HTTP, from clients that take little of the machine themselves."""

import random
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from http.client import HTTPConnection
from itertools import count
from typing import NamedTuple
from urllib.parse import quote, urlsplit

import numpy as np
import orjson

from benchmarks.loaded import Loaded

NEWCOMERS = 0.1  # the share of events whose reader has never been seen


class Request(NamedTuple):
    method: str
    path: str
    body: bytes | None = None


class Answers(NamedTuple):
    milliseconds: list[float]  # of those that were whole and successful
    failed: int

    def __str__(self) -> str:
        median, p99 = np.percentile(self.milliseconds, [50, 99])
        return f"p50 {median:.1f} ms, p99 {p99:.1f} ms, {self.failed} failed or degraded"


def send(site: Loaded, make: Callable[[], Request], seconds: float, rate: float = 0) -> Answers:
    """Sends requests from one connection: `rate` a second, or one after another.

    A paced request's time runs from when it was due, so a stall counts against all behind it.
    """
    times, failed, headers = [], 0, {"Authorization": f"Bearer {site.key}"}
    with closing(HTTPConnection(urlsplit(site.running.url).netloc)) as connection:
        for due in _moments(seconds, rate):
            method, path, body = make()
            connection.request(method, f"/api/v1{path}", body, headers)
            answer = connection.getresponse()
            if b'"degraded":true' in answer.read() or answer.status >= 300:
                failed += 1
            else:
                times.append((time.perf_counter() - due) * 1000)
    return Answers(times, failed)


def _moments(seconds: float, rate: float) -> Iterator[float]:
    start = time.perf_counter() + (random.random() / rate if rate else 0)
    for turn in count():
        due = start + turn / rate if rate else time.perf_counter()
        if due > start + seconds:
            return
        time.sleep(max(0, due - time.perf_counter()))
        yield due


def page(readers: Sequence[str]) -> Request:
    return Request("GET", f"/readers/{quote(random.choice(readers), safe='')}/recommended")


def reads(site: Loaded, readers: Sequence[str], size: int, newcomers: float = NEWCOMERS) -> Request:
    batch = made_up_reads(readers, site.articles, size, newcomers)
    return Request("POST", "/events", orjson.dumps(batch))


def made_up_reads(
    readers: Sequence[str], articles: Sequence[str], size: int, newcomers: float = NEWCOMERS
) -> list[dict[str, str | int]]:
    """Makes reads with random ids, which are the hardest for the log's index."""
    now = round(time.time() * 1000)
    return [
        {
            "id": uuid.UUID(int=random.getrandbits(128)).hex,
            "reader_id": f"new-{random.getrandbits(60)}" if random.random() < newcomers else reader,
            "article_id": random.choice(articles),
            "type": "read",
            "time": now - back,
            "device": "mobile",
        }
        for back, reader in enumerate(random.choices(readers, k=size))
    ]


def made_up_article() -> dict[str, str]:
    words = [f"word{random.randrange(5000)}" for _ in range(200)]
    return {"title": " ".join(words[:8]), "body": " ".join(words), "category": "made up"}
