"""No option is silently ignored, and `access` filters every list."""

import re

import numpy as np
import pytest

from newsrec.base import clock
from newsrec.reports.receipt import receipt_for
from newsrec.storage import articles, reader_lists
from newsrec.trends.jobs import TRENDS
from newsrec_core.time import DAY
from tests.web.hooks.senders import Ghost
from tests.web.widget.visitors import ORIGIN, Visitor


@pytest.fixture
def key(site):
    return site.run("key", "create", "paper", "--role", "public", "--origin", ORIGIN).split()[-1]


def test_every_route_takes_the_options_that_it_is_described_with_and_no_others(site, key):
    paths = site.get("/schema")["paths"]
    assert len(paths) > 40
    headers = {"Origin": ORIGIN, "X-Ghost-Signature": Ghost(site).signature("")}
    for path, operations in paths.items():
        address = re.sub(r"{\w+}", "x", path.removeprefix("/api/v1"))
        own_key = {"key": key} if address.startswith("/widget/") else {}
        for method, operation in operations.items():
            described = {p["name"] for p in operation.get("parameters", ()) if p["in"] == "query"}
            answer = site.http.request(
                method, address, params={"catgory": "city", **own_key}, headers=headers
            )
            assert answer.status_code == 400, (method, path)
            [fault] = answer.json()["errors"]
            taken = set(fault["detail"].partition("it takes ")[2].split(", ")) - {"none"}
            assert (fault["field"], taken) == ("catgory", described | own_key.keys()), path


@pytest.mark.parametrize(
    ("address", "field"),
    [
        ("/readers/ann/recommended?access=fre", "access"),
        ("/readers/ann/recommended?access=free,premium", "access"),
        ("/readers/ann/recommended?limit=1&limit=2", "limit"),
        ("/readers/ann/topics?category=city", "category"),
        ("/hot?device=mobile", "device"),
        ("/articles/a000/related?reader=ann&reader_id=bo", "reader"),
        ("/schema?lang=zh", "lang"),
        ("/docs?lang=zh", "lang"),
    ],
)
def test_a_refused_option_is_named_and_uses_no_page_up(site, address, field):
    ids = site.stock(1)
    answer = site.http.get(address)
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (400, field)
    page = site.page("ann")
    assert ([item["id"] for item in page["items"]], page["restarted"]) == (ids, False)


def test_a_missing_key_or_method_is_told_before_an_unknown_option(site):
    assert site.http.post("/hot?catgory=city").status_code == 405
    del site.http.headers["Authorization"]
    assert site.http.get("/hot?catgory=city").status_code == 401


def test_a_publishers_page_can_read_why_its_filter_was_refused(site, key):
    for answer in (
        Visitor(key).post("picks", {"acess": "free"}),
        Visitor(key).post("picks", access="free"),
    ):
        assert (answer.status_code, answer.headers["Access-Control-Allow-Origin"]) == (400, ORIGIN)
    assert answer.json()["detail"] == "access belongs in the query, not in the body"


@pytest.mark.parametrize(
    ("access", "expected"),
    [
        ("free", {"open", "unsaid"}),
        ("Paywall", {"locked"}),
        ("free,paywall", {"open", "unsaid", "locked"}),
    ],
)
def test_access_filters_every_list_even_of_a_pin(site, key, access, expected):
    given = {"open": "free", "unsaid": None, "locked": "paywall"}
    for id, value in given.items():
        site.publish(id, access=value, category="Ferries")
    site.publish("start")
    site.http.put("/rules/lead", json={"action": "pin", "articles": ["locked"]}).raise_for_status()
    suggestions = np.zeros(len(given), reader_lists.SQL_RULE.entry)
    suggestions["article"] = [articles.get(id)["number"] for id in given]
    reader_lists.SQL_RULE.swap_in([[("ann", suggestions)]])
    site.settle()
    wanted = {"access": access, "exclude": "start"}

    def ids(path, **more):
        return [item["id"] for item in site.get(path, **wanted, **more)["items"]]

    lists = {
        "recommended": ids("/readers/ann/recommended", peek=True),
        "hot": ids("/readers/ann/hot", peek=True),
        "public hot": ids("/hot"),
        "related": ids("/articles/start/related"),
        "suggested": ids("/readers/ann/suggested", by="rules"),
        "why": [id for id in given if site.get(f"/readers/ann/why/{id}", **wanted)["shown"]],
        "widget": Visitor(key).ids(wanted),
        "widget, hot": Visitor(key).consent().ids(wanted, list="hot"),
        "widget, related": Visitor(key).ids(wanted, list="related", article_id="start"),
    }
    assert {name: found for name, found in lists.items() if set(found) != expected} == {}


def test_access_filters_trends(site):
    site.publish("usual")
    site.publish("locked", access="paywall")
    site.settle()
    reads = [("usual", 0), ("usual", 1), ("usual", 2), ("locked", 0)]
    for id, days_ago in (*reads, ("locked", 2)):
        read = {"article_id": id, "type": "read", "time": clock.now() - days_ago * DAY}
        readers = range(40 if (id, days_ago) in reads else 1)
        site.send(*({"reader_id": f"r{number}", **read} for number in readers))
    TRENDS.run()
    assert [each["name"] for each in site.get("/trends", access="paywall")["items"]] == ["locked"]
    assert site.get("/trends", access="free")["items"] == []


def test_a_peek_at_the_hot_list_is_on_no_receipt(site):
    site.stock(1)
    site.get("/hot", peek=True)
    site.http.delete("/articles/a000")
    site.settle()
    assert receipt_for(articles.get("a000")["number"]).surfaces == []


def test_a_repeated_page_loses_what_has_gone_behind_the_paywall(site):
    site.stock(2)
    site.http.headers["Idempotency-Key"] = "one"
    assert len(site.ids("ann", access="free")) == 2
    site.publish("a000", access="paywall")
    site.settle()
    assert site.ids("ann", access="free") == ["a001"]
