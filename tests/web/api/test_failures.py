"""What is served when something is broken."""

import pytest
from sqlalchemy.exc import OperationalError

from newsrec import engine
from newsrec.base import clock
from newsrec.pages.jobs import LISTS
from newsrec.storage.log import database
from newsrec_core.time import HOUR


@pytest.fixture
def break_ranking(monkeypatch):
    return lambda: monkeypatch.setattr(engine, "recommend", lambda *_: 1 / 0)


@pytest.mark.parametrize("name", ["recommended", "hot"])
def test_without_redis_pages_are_degraded_and_still_hide_what_is_withdrawn(site, redis_down, name):
    site.publish("embargoed", published_at=clock.now() + HOUR)
    withdrawn, *standing = site.stock(4)
    with redis_down():
        assert site.http.delete(f"/articles/{withdrawn}").status_code == 204
        site.state.site_cache.refresh_from_mongodb()
        page = site.page("ann", name)
    assert page["degraded"]
    assert sorted(item["id"] for item in page["items"]) == standing
    assert not site.page("ann", name)["degraded"]


def test_without_redis_events_are_kept_and_count_once_it_is_back(site, redis_down):
    first, second, third = site.stock(3)
    site.send(("ann", first, "read"))
    with redis_down():
        assert site.send(("ann", second, "read"))["added"] == 1
    site.settle()
    assert site.ids("ann") == [third]


def test_a_route_that_needs_a_missing_store_says_to_try_again(site, redis_down):
    with redis_down():
        answer = site.http.get("/readers/ann")
    assert (answer.status_code, answer.headers["Retry-After"]) == (503, "1")


def test_when_ranking_fails_the_stored_list_serves_and_then_the_hot_list(site, break_ranking):
    read, *others = site.stock(40)
    site.send(("ann", read, "read"), *(("fan", id, "like") for id in others))
    site.settle()
    LISTS.run()
    break_ranking()
    pages = [site.page("ann")["items"] for _ in range(4)]
    sources = [{item["source"] for item in page} for page in pages]
    assert sources == [{"stored"}, {"stored"}, {"hot"}, {"hot"}]
    assert sorted(item["id"] for page in pages for item in page) == others


def test_when_ranking_fails_a_reader_with_no_stored_list_gets_the_hot_list(site, break_ranking):
    ids = site.stock(3)
    site.send(("fan", ids[2], "like"), ("fan", ids[1], "read"))
    site.settle()
    break_ranking()
    assert site.ids("stranger") == ids[::-1]


def test_a_server_that_is_still_starting_lives_but_is_not_ready(site):
    def statuses():
        paths = ("/healthz", "/readyz", "/api/v1/readers/ann/hot")
        return [site.http.get(f"http://127.0.0.1{path}").status_code for path in paths]

    assert statuses() == [200, 200, 200]
    site.state.ready.clear()
    assert statuses() == [200, 503, 503]


def test_without_the_log_only_a_reader_whom_redis_lacks_is_degraded(site, monkeypatch):
    site.stock(20)
    first = site.ids("ann")

    def refuse():
        raise OperationalError(None, None, OSError("connection refused"))

    monkeypatch.setattr(database, "engine", refuse)
    known, unknown = site.page("ann"), site.page("bob")
    assert (known["degraded"], unknown["degraded"]) == (False, True)
    assert len({*first, *(item["id"] for item in known["items"])}) == 20
    assert len(unknown["items"]) == 10
    event = {"reader_id": "ann", "article_id": "a000", "type": "read"}
    assert site.http.post("/events", json=[event]).status_code == 503
