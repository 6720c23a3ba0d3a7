"""Another connection holds a SQLite file locked, or stands still at the head of its queue."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from time import monotonic

import pytest
from django.conf import settings
from django.db import connection, connections, transaction

from newsrec.base.locks import locked
from newsrec.models import ReaderProfile
from newsrec.storage.log import database
from tests.support.processes import eventually

pytestmark = pytest.mark.slow

WAIT_SECONDS = 0.5
EVENT = {"reader_id": "ann", "article_id": "a000", "type": "read"}


@pytest.fixture
def hurried(site, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("the site is on PostgreSQL")
    site.stock(20)
    with monkeypatch.context() as patch:
        patch.setattr(
            settings, "STORE_TIMEOUTS", settings.STORE_TIMEOUTS._replace(lock=WAIT_SECONDS)
        )
        reconnect()
        yield site
    reconnect()


def reconnect():
    connections.close_all()
    database.engine().dispose()
    database.engine.cache_clear()


@contextmanager
def in_a_transaction(file):
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


def first_in_the_queue(file):
    return locked(Path(f"{file}-writer"))


@pytest.mark.parametrize(
    ("holding", "write"),
    [
        (in_a_transaction, ("POST", "/events", [EVENT])),
        (first_in_the_queue, ("POST", "/events", [EVENT])),
        (in_a_transaction, ("PUT", "/readers/ann", {"age": 30})),
        (first_in_the_queue, ("PUT", "/readers/ann/follows/bob", None)),
    ],
)
def test_one_write_waits_the_rest_are_refused_at_once_and_pages_go_on(hurried, holding, write):
    method, path, body = write

    def attempt():
        began = monotonic()
        answer = hurried.http.request(method, path, json=body)
        return answer.status_code, answer.headers.get("Retry-After"), monotonic() - began

    with holding(database.engine().url.database), holding(connection.settings_dict["NAME"]):
        attempts = [attempt() for _ in range(10)]
        page = hurried.page("newcomer")
    assert {each[:2] for each in attempts} == {(503, "1")}
    assert attempts[0][2] >= WAIT_SECONDS > median(each[2] for each in attempts[1:])
    assert (page["degraded"], len(page["items"])) == (False, 10)
    eventually(lambda: attempt()[0] < 300)


def test_the_writer_that_others_gave_up_on_still_finishes(hurried):
    with transaction.atomic(), ThreadPoolExecutor(1) as other:
        refused = other.submit(hurried.http.put, "/readers/bob", json={"age": 40}).result()
        ReaderProfile.objects.create(id="ann")
    assert (refused.status_code, ReaderProfile.objects.get().id) == (503, "ann")
    eventually(lambda: hurried.http.put("/readers/bob", json={"age": 40}).is_success)
