"""A real web process with something in it, alone: nothing runs that would call an address."""

from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import httpx
import psutil

from tests.support.processes import Installation, Running, eventually

ORIGIN = "https://paper.example"
READERS = ("ann", "bo", "cy")
ARTICLES = tuple(f"a{number}" for number in range(8))
ARMS = [{"name": "old", "share": 0.5}, {"name": "new", "share": 0.5}]


@dataclass(frozen=True)
class Served:
    """`http` sends an admin's key, and a public one with its origin, so all routes are open."""

    running: Running
    http: httpx.Client
    public_key: str
    worker: psutil.Process

    def new_pass(self):
        return self.http.post("/widget/pass").raise_for_status().json()["reader"]


@contextmanager
def serving(home, **settings):
    installation = Installation(home, **settings)
    with installation.up("--only", "web") as running:
        admin = installation.insert_key("admin")
        public = installation.insert_key("public", ORIGIN, limit=10**7)
        headers = {"Authorization": f"Bearer {admin}", "Origin": ORIGIN, "User-Agent": "Firefox"}

        def add_public_key(request):
            if "/widget/" in request.url.path:
                request.url = request.url.copy_set_param("key", public)

        with httpx.Client(
            base_url=f"{running.url}/api/v1",
            headers=headers,
            event_hooks={"request": [add_public_key]},
            timeout=120,
        ) as http:
            _fill(http)
            [worker] = installation.named("web server")
            yield Served(running, http, public, worker)


def _fill(http):
    for id in ARTICLES:
        fields = {"title": f"Tram {id} opens", "category": "city", "url": f"{ORIGIN}/{id}"}
        http.put(f"/articles/{id}", json=fields).raise_for_status()
    events = [
        {"reader_id": reader, "article_id": article, "type": type}
        for place, reader in enumerate(READERS)
        for article in ARTICLES[place : place + 2]
        for type in ("read", "like")
    ]
    http.post("/events", json=events).raise_for_status()
    for reader, other in pairwise(READERS):
        http.put(f"/readers/{reader}/follows/{other}").raise_for_status()
    http.put("/experiments/one", json={"arms": ARMS}).raise_for_status()
    eventually(lambda: http.get("/readers/di/hot?peek=true").json()["items"])
