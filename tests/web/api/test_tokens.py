"""A reader's token: what it opens, for whom, and for how long."""

import re
from urllib.parse import quote

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver
from sqlalchemy import event

from newsrec.accounts import keys
from newsrec.base import clock
from newsrec.storage import redis
from newsrec.storage.log import database, events
from newsrec.web.api import rate_limit
from newsrec_core.time import DAY, HOUR, MINUTE
from tests.social.people import set_up

OPENED = {
    ("GET", "readers/ann/recommended"),
    ("GET", "readers/ann/hot"),
    ("POST", "readers/ann/layout"),
    ("POST", "events"),
}
# These never look at a bearer key.
KEYLESS = re.compile(r"reader-feeds/|pictures/|$|widget|schema|docs|hooks/ghost")
LAYOUT = {"modules": [{"name": "top"}]}


class Bearer:
    def __init__(self, site, reader="ann", key=None, **asked):
        self.http, self.path = site.http, f"/readers/{quote(reader, safe='')}"
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        answer = site.http.post(f"{self.path}/token", json=asked or None, headers=headers)
        self.token = answer.raise_for_status().json()["token"]

    def ask(self, method, path, **more):
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.http.request(method, path, headers=headers, **more)

    def page(self, **options):
        return self.ask("GET", f"{self.path}/recommended", params=options)

    def send(self, *given):
        usual = {"reader_id": "ann", "article_id": "a000", "type": "read"}
        return self.ask("POST", "/events", json=[usual | each for each in given])


def api_paths(patterns, prefix=""):
    for each in patterns:
        path = prefix + re.sub(r"<[\w:]+>", "ann", str(each.pattern))
        if isinstance(each, URLResolver):
            yield from api_paths(each.url_patterns, path)
        elif path.startswith("api/v1/"):
            yield path.removeprefix("api/v1/")


def test_it_opens_its_readers_pages_layout_and_events_and_no_other_route(site):
    ann = Bearer(site)
    paths = [path for path in api_paths(get_resolver().url_patterns) if not KEYLESS.match(path)]
    assert len(paths) > 40
    statuses = {
        (method, path): ann.ask(method, path).status_code
        for path in paths
        for method in ("GET", "PUT", "POST", "DELETE")
    }
    assert {route for route, status in statuses.items() if status not in (403, 405)} == OPENED
    assert ann.ask("GET", "http://127.0.0.1/metrics").status_code == 403
    assert ann.ask("POST", "readers/ann/layout", json=LAYOUT).status_code == 200


def test_it_acts_as_no_other_reader(site):
    site.stock(2)
    ann, related = Bearer(site), "/articles/a000/related"
    refused = [
        *(ann.ask(method, path.replace("ann", "Ann")) for method, path in OPENED if "ann" in path),
        *(ann.ask("GET", related, params={name: "bob"}) for name in ("reader", "reader_id")),
        ann.send({}, {"reader_id": "bob"}),
    ]
    assert {answer.status_code for answer in refused} == {403}
    assert events.last_sequence() == 0
    assert ann.ask("GET", related, params={"reader_id": "ann"}).json()["items"][0]["id"] == "a001"


@pytest.mark.parametrize("reader", ["a/b:c.d", "安 娜|%41?", "widget:7", "😀" * 256])
def test_any_id_can_have_one(site, reader):
    site.stock(1)
    bearer = Bearer(site, reader)
    assert re.fullmatch(r"[\w.-]+", bearer.token, re.ASCII)
    assert bearer.page().status_code == 200
    assert bearer.send({"reader_id": reader}).json()["added"] == 1


def test_one_that_is_forged_or_has_expired_is_told_so_in_a_browser_too(site, pass_time):
    ann, brief, forged = Bearer(site), Bearer(site, lifetime_seconds=60), Bearer(site, "bob")
    forged.token = f"{forged.token.partition('.')[0]}.{ann.token.partition('.')[2]}"
    pass_time(MINUTE)
    answers = [each.page() for each in (ann, brief, forged)]
    assert [answer.status_code for answer in answers] == [200, 401, 401]
    assert {answer.headers["Access-Control-Allow-Origin"] for answer in answers} == {"*"}
    pass_time(HOUR)
    assert "expired" in ann.page().json()["detail"]
    for bad in ({"lifetime_seconds": 86_401}, {"lifetime": 60}, []):
        assert site.http.post("/readers/ann/token", json=bad).status_code == 400


def test_a_browser_may_send_a_token_but_cannot_use_a_servers_key(site):
    asking = {"Authorization": "", "Access-Control-Request-Method": "POST"}
    allowed = site.http.options("/readers/ann/layout", headers=asking)
    assert (allowed.status_code, allowed.headers["Access-Control-Max-Age"]) == (204, "86400")
    assert "Authorization" in allowed.headers["Access-Control-Allow-Headers"]
    for answer in (
        site.http.options("/readers/ann", headers=asking),
        site.http.get("/readers/a/hot"),
    ):
        assert "Access-Control-Allow-Origin" not in answer.headers


def test_it_ends_with_its_key(site):
    ann = Bearer(site, key=keys.create("cms", "server"))
    assert ann.page().status_code == 200
    keys.revoke("cms")
    site.state.key_cache.refresh()
    assert ann.page().status_code == 401


def test_it_ends_with_its_reader_whatever_happens_to_redis(site, redis_down):
    erased, merged, heir = (Bearer(site, reader) for reader in ("ann", "bob", "cy"))

    def statuses():
        return [each.page().status_code for each in (erased, merged, heir)]

    assert statuses() == [200, 200, 200]
    site.http.delete("/readers/ann")
    site.http.post("/readers/cy/merge", json={"from": "bob"})
    assert statuses() == [401, 401, 200]
    redis.client().flushall()
    assert statuses() == [401, 401, 200]
    with redis_down():
        assert statuses() == [401, 401, 200]
    assert Bearer(site).page().status_code == 200


def test_checking_it_asks_no_database(site):
    site.stock(3)
    ann, statements = Bearer(site), []
    site.state.key_cache.refresh()
    ann.page()

    def note(*arguments):
        statements.append(arguments[2])

    event.listen(database.engine(), "before_cursor_execute", note)
    with CaptureQueriesContext(connection) as queries:
        status = ann.page().status_code
    event.remove(database.engine(), "before_cursor_execute", note)
    assert (status, statements, queries.captured_queries) == (200, [], [])


def test_it_sees_only_what_is_published_in_its_keys_editions(site):
    site.stock(1, editions=["north"])
    site.stock(1, prefix="s", editions=["south"])
    site.stock(1, prefix="e", hours_old=-1)
    ann = Bearer(site, key=keys.create("cms", "server", editions=["north"]))
    assert [item["id"] for item in ann.page().json()["items"]] == ["a000"]
    assert ann.page(edition="south").status_code == 403
    for id in ("s000", "e000", "invented"):
        assert ann.ask("GET", f"/articles/{id}/related?reader_id=ann").status_code == 404
        assert ann.send({"article_id": id}).json() == {"added": 0, "unchanged": 0, "ignored": 1}


def test_a_reader_has_one_limit_for_all_their_tokens(site, monkeypatch):
    time = clock.now()
    monkeypatch.setattr(clock, "now", lambda: time)
    monkeypatch.setattr(rate_limit, "READER_RATE_LIMIT", 2)
    bearers = [Bearer(site, reader) for reader in ("ann", "ann", "ann", "bob")]
    assert [each.page().status_code for each in bearers] == [200, 200, 429, 200]
    assert Bearer(site, "cy").send(*[{"reader_id": "cy"}] * 21).status_code == 200
    assert Bearer(site, "cy").page().status_code == 429


def test_its_events_count_from_now_as_a_browsers_and_can_be_retried(site):
    site.stock(1)
    started = clock.now()
    site.send({"reader_id": "cms", "article_id": "a000", "type": "like", "id": "1"})
    for reader in ("ann", "bob"):
        sent = {"reader_id": reader, "id": "1", "time": started - DAY, "dwell_seconds": 9999}
        bearer = Bearer(site, reader)
        assert [bearer.send(sent).json()["added"] for _ in range(2)] == [1, 0]
    first, second = events.after(0, 10).tail(2).to_dicts()
    assert first["time"] >= started and first["dwell_seconds"] == 3600
    assert first["weight"] == 1 > second["weight"]
    assert bearer.send(*[{}] * 201).status_code == 413


def test_asking_for_pages_does_not_lower_articles_click_rates(site):
    site.stock(1)
    Bearer(site).page()
    site.page("bob")
    site.settle()
    assert site.state.site_cache.snapshot.counters.by_article.served[1].sum() == 1


def test_it_is_not_told_friends_ids(site):
    site.stock(1)
    set_up(site, "bob")
    site.http.put("/readers/ann/follows/bob").raise_for_status()
    site.send(("bob", "a000", "like"))
    site.settle()
    assert site.page("ann", peek=True)["items"][0]["context"] == ["bob"]
    ann = Bearer(site)
    for answer in (ann.ask("POST", "/readers/ann/layout", json=LAYOUT), ann.page()):
        assert "a000" in answer.text and "bob" not in answer.text
