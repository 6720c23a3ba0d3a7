"""A site with empty real stores, served from the test's own process."""

import threading
from urllib.parse import quote

import httpx
import pytest
from django.db import connections
from sqlalchemy import delete

from newsrec import storage
from newsrec.actions import keys
from newsrec.config import config, override, policy
from newsrec.jobs.hot import HOT
from newsrec.live import fold, worker
from newsrec.live.key_ring import KeyRing
from newsrec.live.mirror import Mirror
from newsrec.runtime.site import Site as Application
from newsrec.runtime.variables import variable
from newsrec.storage import mongo, redis
from newsrec.storage.log import database, tables


class Site:
    """The whole product but for its threads: `settle` does what they would do in two seconds."""

    def __init__(self):
        self.http = httpx.Client(
            transport=httpx.WSGITransport(_with_raw_path(Application(config()))),
            base_url="http://127.0.0.1/api/v1",
            headers={"Authorization": f"Bearer {keys.create('tests', 'editor')}"},
            event_hooks={"request": [_keep_raw_path]},
        )

    def settle(self):
        fold.settle()
        HOT.run()
        worker.mirror.refreshed()

    def publish(self, id, **fields):
        self.http.put(
            f"/articles/{quote(id, safe='')}", json={"title": id, **fields}
        ).raise_for_status()

    def send(self, *events):
        """Each event is a dict, or a tuple of reader, article and type."""
        names = ("reader_id", "article_id", "type")
        rows = [e if isinstance(e, dict) else dict(zip(names, e, strict=True)) for e in events]
        return self.http.post("/events", json=rows).raise_for_status().json()

    def page(self, reader, name="recommended", **options):
        path = f"/readers/{quote(reader, safe='')}/{name}"
        return self.http.get(path, params=options).raise_for_status().json()

    def ids(self, reader, name="recommended", **options):
        return [item["id"] for item in self.page(reader, name, **options)["items"]]


def _keep_raw_path(request):
    request.headers["Raw-Path"] = request.url.raw_path.decode()


def _with_raw_path(application):
    """As the real server does."""

    def serve(environ, start_response):
        return application(environ | {"RAW_URI": environ["HTTP_RAW_PATH"]}, start_response)

    return serve


@pytest.fixture(scope="session")
def migrated_stores(stores):
    storage.migrate()


@pytest.fixture
def site(migrated_stores, transactional_db, monkeypatch):
    redis.client().flushall()
    for name in set(mongo.database().list_collection_names()) - {"meta"}:
        mongo.database()[name].delete_many({})
    with database.writing() as connection:
        for table in set(tables.metadata.sorted_tables) - {tables.salt}:
            connection.execute(delete(table))
    monkeypatch.setattr(worker, "mirror", Mirror())
    monkeypatch.setattr(worker, "key_ring", KeyRing())
    monkeypatch.setattr(worker, "ready", threading.Event())
    worker.ready.set()
    yield Site()
    connections.close_all()


@pytest.fixture
def configure(monkeypatch):
    """`configure(hot_read_weight=1)` changes a setting for this test."""

    def change(**values):
        for name in values:
            monkeypatch.setenv(variable(name), "")  # so that it is put back afterwards
        override({name: str(value) for name, value in values.items()})

    yield change
    config.cache_clear()
    policy.cache_clear()
