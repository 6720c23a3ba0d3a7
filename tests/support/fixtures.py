"""A site with empty real stores, served from the test's own process."""

import io
from contextlib import contextmanager, nullcontext
from unittest import mock
from urllib.parse import quote

import httpx
import pytest
from aiosmtpd.controller import Controller
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.core.signals import request_started
from django.db import connections
from django.urls import set_script_prefix
from redis import Redis
from sqlalchemy import delete

from newsrec.accounts import keys
from newsrec.articles import publishing
from newsrec.articles.upgrades import upgrade
from newsrec.base import clock
from newsrec.base.config import config, override, policy
from newsrec.base.variables import variable
from newsrec.headlines import watcher
from newsrec.models import ReaderProfile
from newsrec.ops.runtime import installation
from newsrec.pages import stream
from newsrec.pages.jobs import HOT
from newsrec.pages.web_state import WebState
from newsrec.reports.jobs import ROLLUPS
from newsrec.social import endorsements
from newsrec.storage import mongo, redis
from newsrec.storage.log import database, tables
from newsrec.storage.redis_clients import Clients
from newsrec.web.server.site import SiteApplication as Application
from newsrec.web.state import ENVIRON_KEY
from newsrec_core.time import HOUR
from tests.support import web_server
from tests.support.processes import free_port
from tests.support.smtp import Inbox
from tests.web.desk.staff import Person


class Site:
    """The whole product but for its threads: `settle` does what they would do in two seconds."""

    current = None  # the running test's

    def __init__(self):
        self.state = WebState()
        self.state.ready.set()
        self.http = httpx.Client(
            transport=httpx.WSGITransport(_with_raw_path(self.application())),
            base_url="http://127.0.0.1/api/v1",
            headers={"Authorization": f"Bearer {keys.create('tests', 'admin')}"},
            event_hooks={"request": [_keep_raw_path]},
        )

    def application(self):
        return Application(config(), self.state)

    def settle(self):
        stream.settle()
        endorsements.catch_up()
        watcher.catch_up()
        HOT.run()
        self.state.site_cache.refreshed()

    def publish(self, id, **fields):
        self.http.put(
            f"/articles/{quote(id, safe='')}", json={"title": id, **fields}
        ).raise_for_status()

    def stock(self, count, prefix="a", hours_old=0, **fields):
        """Publish many articles at once, settle, and return their ids: a000, a001 and so on."""
        ids = [f"{prefix}{number:03}" for number in range(count)]
        published_at = clock.now() - round(hours_old * HOUR)
        publishing.publish(
            [{"id": id, "title": id, "published_at": published_at} | fields for id in ids]
        )
        self.settle()
        return ids

    def get(self, path, **options):
        return self.http.get(path, params=options).raise_for_status().json()

    def profile(self, reader, **fields):
        self.http.put(f"/readers/{quote(reader, safe='')}", json=fields).raise_for_status()

    def run(self, *arguments):
        """Run a command in this process, and return its standard output."""
        output = io.StringIO()
        with (
            mock.patch.object(installation, "opened", return_value=nullcontext()),  # it is open
            mock.patch.object(installation, "opened_to_read", return_value=nullcontext()),
            # Or the night would train in another process, once earlier tests have grown the log.
            mock.patch("newsrec.training.retraining.is_long", return_value=False),
        ):
            call_command(*map(str, arguments), stdout=output)
        return output.getvalue()

    def send(self, *events):
        """Each event is a dict, or a tuple of reader, article and type."""
        names = ("reader_id", "article_id", "type")
        rows = [e if isinstance(e, dict) else dict(zip(names, e, strict=True)) for e in events]
        return self.http.post("/events", json=rows).raise_for_status().json()

    def page(self, reader, name="recommended", **options):
        return self.get(f"/readers/{quote(reader, safe='')}/{name}", **options)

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
    database.migrate()
    mongo.migrate(upgrade)


@pytest.fixture
def empty_stores(migrated_stores, transactional_db):
    """A function that takes away all of a site's data but its keys."""

    def empty():
        redis.client().flushall()
        if config().broker_url:
            with Redis.from_url(config().broker_url) as broker:
                broker.flushall()
        for name in set(mongo.database().list_collection_names()) - {"meta"}:
            mongo.database()[name].delete_many({})
        with database.writing() as connection:
            for table in set(tables.metadata.sorted_tables) - {tables.salt}:
                connection.execute(delete(table))
        ReaderProfile.objects.all().delete()

    return empty


@pytest.fixture
def site(empty_stores):
    empty_stores()
    ContentType.objects.clear_cache()
    set_script_prefix("/")  # a request under a prefix leaves it set in this thread
    site = Site.current = Site()

    def pass_state(environ, **_):
        """Does for Django's test client what the application does for a server's requests."""
        environ.setdefault(ENVIRON_KEY, site.state)

    request_started.connect(pass_state)
    yield site
    request_started.disconnect(pass_state)
    connections.close_all()


@pytest.fixture
def person(site):
    return Person


@pytest.fixture
def eve(person):
    return person("eve", "editor")


@pytest.fixture
def ada(person):
    return person("ada", "admin")


@pytest.fixture
def roll_up(site):
    """What a minute does."""

    def run():
        site.settle()
        done = ROLLUPS.run()
        assert done.status == "done", done.outcome

    return run


@pytest.fixture
def web(configure):
    """A web server that the site is allowed to fetch from."""
    configure(fetch_private_networks="127.0.0.1")
    with web_server.running(web_server.Server()) as server:
        yield server


@pytest.fixture
def inbox(site, settings):
    """What a real SMTP server, which the site sends to, has taken."""
    server = Controller(received := Inbox(), hostname="127.0.0.1", port=free_port())
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    yield received
    server.stop()


@pytest.fixture
def redis_down(tmp_path):
    """Inside `with redis_down():`, nothing answers at Redis's address."""

    @contextmanager
    def down():
        with mock.patch.object(redis, "_clients", Clients(f"unix://{tmp_path}/gone")):
            yield

    return down


@pytest.fixture
def pass_time(monkeypatch):
    """`pass_time(HOUR)` moves the product's clock on."""

    def move(milliseconds):
        now = clock.now
        monkeypatch.setattr(clock, "now", lambda: now() + milliseconds)

    return move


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
