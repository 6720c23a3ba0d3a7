"""Where a public key works, and how often."""

import pytest

from newsrec.accounts import keys
from newsrec.storage import redis
from newsrec_core.time import MINUTE
from tests.web.widget.visitors import ORIGIN, Visitor

ROUTES = ("pass", "layout", "picks", "events", "sign-in", "erase")


def refusals(visitor):
    answers = [visitor.post(route) for route in ROUTES]
    assert not any("Access-Control-Allow-Origin" in answer.headers for answer in answers)
    return {answer.status_code for answer in answers}


def statuses(visitor, count):
    return [visitor.post("pass").status_code for _ in range(count)]


def test_only_a_listed_origin_is_answered(key):
    assert Visitor(key).post("picks").headers["Access-Control-Allow-Origin"] == ORIGIN
    lookalikes = (f"{ORIGIN}.test", f"{ORIGIN}:8443", "http://paper.example", "null", "")
    for origin in lookalikes:
        assert refusals(Visitor(key, Origin=origin)) == {403}, origin
    visitor = Visitor(key)
    del visitor.http.headers["Origin"]
    assert refusals(visitor) == {403}


def test_only_a_working_public_key_is_answered(site, key):
    assert refusals(Visitor("")) == refusals(Visitor("nr_wrong")) == {401}
    assert refusals(Visitor(keys.create("cms", "editor", origins=[ORIGIN]))) == {403}
    site.run("key", "revoke", "paper")
    assert refusals(Visitor(key)) == {401}


def test_the_openapi_document_has_the_routes_and_their_fields(site, key):
    site.stock(1)
    document, picks = site.get("/schema"), Visitor(key).picks()
    opened = {
        path
        for path, methods in document["paths"].items()
        if methods.get("post", {}).get("security") == [{"public_key": []}]
    }
    assert opened == {f"/api/v1/widget/{route}" for route in ROUTES}
    shapes = document["components"]["schemas"]
    assert picks.keys() == shapes["WidgetPicks"]["properties"].keys()
    assert picks["items"][0].keys() == shapes["WidgetPick"]["properties"].keys()


@pytest.mark.usefixtures("still_clock")
class TestRateLimits:
    @pytest.fixture
    def key(self, public_key):
        return public_key("--rate-limit", 5, "--visitor-rate-limit", 2)

    def test_one_visitor_cannot_use_up_the_sites(self, key):
        assert statuses(Visitor(key, "192.0.2.1"), 9) == [200] * 2 + [429] * 7
        assert statuses(Visitor(key, "192.0.2.2"), 2) == [200, 200]
        assert statuses(Visitor(key, "192.0.2.3"), 2) == [200, 429]

    def test_a_refusal_says_when_to_come_back(self, key, public_key, pass_time):
        visitor = Visitor(key)
        statuses(visitor, 2)
        refusal = visitor.post("picks")
        assert refusal.headers["Retry-After"] == "45"
        assert refusal.headers["Access-Control-Allow-Origin"] == ORIGIN
        assert statuses(Visitor(public_key()), 1) == [200]
        pass_time(MINUTE)
        assert statuses(visitor, 1) == [200]

    def test_a_households_ipv6_addresses_count_as_one(self, key):
        homes = ("2001:db8:0:1::1", "2001:db8:0:2::2", "2001:db8:0:3::3", "2001:db8:1::1")
        assert [statuses(Visitor(key, home), 1)[0] for home in homes] == [200, 200, 429, 200]

    def test_only_a_trusted_proxy_says_who_the_visitor_is(self, key, configure):
        def through(proxy):
            clients = [Visitor(key, proxy, X_Forwarded_For=f"192.0.2.{n}") for n in range(3)]
            return [statuses(client, 1)[0] for client in clients]

        configure(trusted_proxies="10.0.0.1")
        assert through("10.0.0.2") == [200, 200, 429]
        assert through("10.0.0.1") == [200, 200, 200]

    def test_counts_hold_no_address_and_expire(self, key):
        statuses(Visitor(key), 1)
        names = list(redis.client().scan_iter("*requests*"))
        ends = [name.partition(b":requests:")[2].partition(b":")[2] for name in names]
        assert sorted(map(len, ends)) == [3, 4]  # "all", and a bucket
        assert all(0 < redis.client().ttl(name) <= 60 for name in names)


def test_without_redis_picks_are_shown_and_nothing_is_written(site, key, redis_down):
    site.stock(3)
    visitor = Visitor(key).consent()
    with redis_down():
        for asked in ({}, {"list": "related", "article_id": "a000"}):
            picks = visitor.picks(**asked)
            assert (picks["request_id"], picks["items"][0]["ticket"]) == (None, None)
        assert visitor.post("events", events=[]).status_code == 503
