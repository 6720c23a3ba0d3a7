"""Makes requests that each bring one read, for each way in which a read may come."""

import random
import secrets
from collections.abc import Callable
from urllib.parse import quote

import orjson

from benchmarks import posting, traffic
from benchmarks.loaded import Loaded
from benchmarks.ways_in import BROWSER, ORIGIN

BROWSERS = 500  # enough that none reaches a reader's limit on requests
_BROWSER = BROWSER | {"Origin": ORIGIN}
_LIMITS = ("--rate-limit", 10**7, "--visitor-rate-limit", 10**6)


def with_a_key(site: Loaded, count: int) -> list[bytes]:
    bodies = (traffic.reads(site, site.readers, 1).body or b"" for _ in range(count))
    return [posting.request("/events", _bearing(site.key), body) for body in bodies]


def with_tokens(site: Loaded, count: int) -> list[bytes]:
    with site.running.client(site.key) as http:
        tokens = [
            (id, http.post(f"/readers/{quote(id, '')}/token").raise_for_status().json()["token"])
            for id in random.sample(site.readers, min(BROWSERS, len(site.readers)))
        ]
    return [
        posting.request("/events", _bearing(token), orjson.dumps([_read(site, reader_id=id)]))
        for id, token in random.choices(tokens, k=count)
    ]


def from_the_widget(site: Loaded, count: int) -> list[bytes]:
    public = ("--role", "public", "--origin", ORIGIN, *_LIMITS)
    key = site.installation.run("key", "create", secrets.token_hex(4), *public).stdout.split()[-1]
    with site.running.client(site.key) as http:
        answers = (http.post(f"/widget/pass?key={key}", headers=_BROWSER) for _ in range(BROWSERS))
        passes = [answer.raise_for_status().json()["reader"] for answer in answers]
    bodies = ({"reader": each, "events": [_read(site)]} for each in random.choices(passes, k=count))
    path = f"/widget/events?key={key}"
    return [posting.request(path, _BROWSER, orjson.dumps(body)) for body in bodies]


def _read(site: Loaded, **more: str) -> dict[str, str]:
    return {"type": "read", "article_id": random.choice(site.articles), **more}


def _bearing(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"}


WAYS: dict[str, Callable[[Loaded, int], list[bytes]]] = {
    "key": with_a_key,
    "token": with_tokens,
    "widget": from_the_widget,
}
