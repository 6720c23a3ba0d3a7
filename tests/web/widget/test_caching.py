"""Picks for nobody in particular, as a CDN fetches and keeps them."""

import json

import httpx

from newsrec.base.config import config
from newsrec.web.monitoring.requests import instrumented
from tests.web.widget.visitors import Visitor, logged_pages

TOP = json.dumps([{"name": "top"}])


def cdn(key, address="198.51.100.7"):
    visitor = Visitor(key, address)
    del visitor.http.headers["Origin"]
    return visitor


def test_the_answer_is_public_and_only_its_url_decides_it(site, key, still_clock):
    for language in ("en", "ar"):
        site.stock(3, language, language=language)
    plain = cdn(key)
    plain.http._transport = httpx.WSGITransport(instrumented(site.application(), config()))
    others = (
        Visitor(key, User_Agent="Mobile Safari", Accept_Language="ar", Sec_GPC="1"),
        Visitor(key, User_Agent="Googlebot/2.1"),
    )
    lists = (("picks", {"list": name}) for name in ("recommended", "hot", "latest", "related"))
    for route, asked in (*lists, ("layout", {"modules": TOP})):
        answer = plain.get(route, article_id="en000", **asked)
        assert answer.headers["Cache-Control"].startswith("public, max-age=30, stale-while")
        assert (answer.headers["Access-Control-Allow-Origin"], answer.json()["request_id"]) == (
            "*",
            None,
        )
        assert not {"set-cookie", "vary", "x-request-id"} & answer.headers.keys()
        assert {each.get(route, article_id="en000", **asked).text for each in others} == {
            answer.text
        }
    assert plain.http.head("picks", params={"key": key}).status_code == 200
    assert logged_pages() == []


def test_an_empty_or_degraded_answer_is_kept_only_briefly(site, key, redis_down):
    answers = [cdn(key).get("picks")]
    site.stock(2)
    with redis_down():
        answers.append(cdn(key).get("picks", list="related", article_id="a000"))
    assert [len(answer.json()["items"]) for answer in answers] == [0, 1]
    assert {answer.headers["Cache-Control"] for answer in answers} == {"public, max-age=2"}


def test_a_refusal_is_never_kept(key):
    many = json.dumps([{"name": "top", "candidates": list(range(101))}])
    refusals = [
        (403, Visitor(key, Origin="https://other.example").get("picks")),
        (401, cdn("nr_wrong").get("picks")),
        (400, cdn(key).get("picks", reader=Visitor(key).consent().reader_pass)),
        (413, cdn(key).get("picks", exclude="x" * 40_000)),
        *(
            (400, cdn(key).get("layout", modules=bad))
            for bad in ("", "[", "[" * 5000, "null", '[{"name": "\\ud800"}]', many)
        ),
    ]
    for status, answer in refusals:
        assert (answer.status_code, answer.headers["Cache-Control"]) == (status, "no-store")


def test_a_cdns_address_has_half_the_keys_limit_and_leaves_readers_theirs(public_key, still_clock):
    key = public_key("--rate-limit", 6, "--visitor-rate-limit", 1)
    for address in ("192.0.2.1", "192.0.2.2"):
        assert [cdn(key, address).get("picks").status_code for _ in range(4)] == [200] * 3 + [429]
    assert Visitor(key, "192.0.2.1").post("picks").status_code == 200
