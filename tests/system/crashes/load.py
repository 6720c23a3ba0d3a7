"""Readers who take pages and click on them, and remember what the site told them."""

import itertools
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field

import httpx

READERS = 24


@dataclass
class Load:
    pages: list = field(default_factory=list)  # when it came, its reader and its articles
    sent: list = field(default_factory=list)  # batches of events
    acknowledged: list = field(default_factory=list)

    @contextmanager
    def on(self, http, threads=3):
        stop = threading.Event()
        with ExitStack() as leaving:
            for first in range(threads):
                readers = [f"r{number}" for number in range(first, READERS, threads)]
                thread = threading.Thread(target=self._visit, args=(http, readers, stop))
                thread.start()
                leaving.callback(thread.join)
            leaving.callback(stop.set)
            yield

    def _visit(self, http, readers, stop):
        for reader in itertools.cycle(readers):
            if stop.wait(0.02):
                return
            with suppress(httpx.HTTPError):
                answer = http.get(f"/readers/{reader}/recommended", params={"limit": 2})
                page = answer.raise_for_status().json()
                if not page.get("degraded"):
                    self._click(http, reader, page)

    def _click(self, http, reader, page):
        articles, request = [item["id"] for item in page["items"]], page["request_id"]
        self.pages.append((time.monotonic(), reader, articles))
        on_it = {"reader_id": reader, "article_id": articles[0], "request_id": request}
        batch = [{**on_it, "id": f"{request}-{kind}", "type": kind} for kind in ("read", "like")]
        self.sent.append(batch)
        http.post("/events", json=batch).raise_for_status()
        self.acknowledged.append(batch)
