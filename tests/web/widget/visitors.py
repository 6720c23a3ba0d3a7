"""Calls the widget's routes as a browser on the publisher's site does."""

import httpx
import polars as pl

from newsrec.storage import exposure_queue
from newsrec.storage.log import events, exposures
from tests.support.application import current_application

ORIGIN = "https://paper.example"


class Visitor:
    def __init__(self, key, address="198.51.100.7", **headers):
        self.key = key
        self.reader_pass = None
        self.http = httpx.Client(
            transport=httpx.WSGITransport(current_application(), remote_addr=address),
            base_url="http://127.0.0.1/api/v1/widget",
            headers={"Origin": ORIGIN} | {k.replace("_", "-"): v for k, v in headers.items()},
        )

    @property
    def reader_id(self):
        return self.reader_pass.rpartition(":")[0]

    def post(self, route, options=None, **body):
        if self.reader_pass:
            body = {"reader": self.reader_pass} | body
        return self.http.post(route, params={"key": self.key, **(options or {})}, json=body)

    def get(self, route, **options):
        return self.http.get(route, params={"key": self.key, **options})

    def layout(self, *modules, **page):
        return self.post("layout", modules=modules, **page).raise_for_status().json()

    def consent(self):
        self.reader_pass = self.post("pass").raise_for_status().json()["reader"]
        return self

    def picks(self, options=None, **asked):
        return self.post("picks", options, **asked).raise_for_status().json()

    def ids(self, options=None, **asked):
        return [item["id"] for item in self.picks(options, **asked)["items"]]

    def report(self, *reports):
        return self.post("events", events=reports).raise_for_status().json()


def logged_events(*columns):
    parts = list(events.as_given())
    return pl.concat(parts).select(columns or "id").rows() if parts else []


def logged_pages():
    exposure_queue.drain()
    return [page for _, page in exposures.after(0, 1000)]
