"""What the widget's lists hold."""

import pytest

from newsrec.base import clock
from newsrec.storage import redis
from newsrec_core.time import HOUR
from tests.web.widget.visitors import ORIGIN, Visitor, logged_events, logged_pages

GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
LISTS = ("recommended", "hot", "related")


def keys_but_counts():
    return {name for name in redis.client().scan_iter() if b"requests" not in name}


def test_without_consent_every_list_is_full_and_leaves_no_trace(site, key):
    site.stock(6)
    before = keys_but_counts()
    for name in LISTS:
        answer = Visitor(key).post("picks", {"limit": 4}, list=name, article_id="a000")
        picks = answer.json()
        assert (picks["list"], picks["request_id"], len(picks["items"])) == (name, None, 4)
        assert "Set-Cookie" not in answer.headers
    assert (keys_but_counts(), logged_pages(), logged_events()) == (before, [], [])


@pytest.mark.parametrize("headers", [{"Sec_GPC": "1"}, {"User_Agent": GOOGLEBOT}])
def test_global_privacy_control_and_crawlers_leave_no_trace_even_with_a_pass(site, key, headers):
    site.stock(3)
    visitor = Visitor(key, **headers)
    assert visitor.post("pass").status_code == 403
    visitor.reader_pass = Visitor(key).consent().reader_pass
    before = keys_but_counts()
    assert len(visitor.ids()) == 3
    visitor.report({"type": "read", "article_id": "a000"})
    assert (keys_but_counts(), logged_pages(), logged_events()) == (before, [], [])


def test_a_crawler_gets_the_public_list(key):
    assert Visitor(key, User_Agent=GOOGLEBOT).picks()["list"] == "hot"


def test_with_consent_each_list_is_logged_as_served(site, key):
    site.stock(9)
    visitor = Visitor(key, User_Agent="Mobile Safari").consent()
    asked = [visitor.picks({"limit": 2}, list=n, article_id="a000", surface="foot") for n in LISTS]
    assert {(p.request_id, *map(tuple, p.modules)) for p in logged_pages()} == {
        (picks["request_id"], ("foot", picks["list"], "widget:foot", 2, False)) for picks in asked
    }
    assert {(p.reader_id, p.device) for p in logged_pages()} == {(visitor.reader_id, "mobile")}
    assert logged_events() == []


def test_a_readers_picks_are_not_used_up_and_leave_out_what_they_read(site, key):
    ids = site.stock(7)
    visitor = Visitor(key).consent()
    visitor.report({"type": "read", "article_id": "a000"})
    assert visitor.ids({"limit": 3}) == visitor.ids({"limit": 3})
    assert sorted(visitor.ids()) == sorted(visitor.ids(list="hot")) == ids[1:]
    assert "a000" not in visitor.ids(list="related", article_id="a001")


def test_filters_apply_and_the_pages_own_article_is_left_out(site, key):
    site.stock(3, category="city")
    site.stock(3, prefix="s", category="sport")
    for name in LISTS:
        shown = Visitor(key).ids({"category": "sport"}, list=name, article_id="s001")
        assert sorted(shown) == ["s000", "s002"]


def test_a_page_is_known_by_its_url_however_that_is_spelled(site, key):
    pages = {
        f"{ORIGIN}/tram": "http://www.paper.example/tram/?utm_source=mail#top",
        "/ferry/": f"{ORIGIN}/ferry",
        f"{ORIGIN}/?p=7": f"{ORIGIN}/?p=7&fbclid=x",
        f"{ORIGIN}/电车": f"{ORIGIN}/%E7%94%B5%E8%BD%A6",
        "https://PAPER.example/pier?utm_source=rss#top": f"{ORIGIN}/pier/index.html",
        f"{ORIGIN}/caf%c3%a9?b=2&a=1": f"{ORIGIN}/caf%C3%A9?a=1&b=2",
        "https://bücher.example/mill": "https://xn--bcher-kva.example/mill/amp/",
    }
    for url in pages:
        site.publish(url, url=url)
    site.settle()
    for url, spelling in pages.items():
        assert set(Visitor(key).ids(list="related", url=spelling)) == pages.keys() - {url}


def test_the_hot_list_stands_in_on_a_page_that_is_no_public_article(site, key):
    site.stock(2)
    site.publish("embargoed", published_at=clock.now() + HOUR)
    site.settle()
    for page in ({}, {"url": f"{ORIGIN}/about"}, {"url": "http://["}, {"article_id": "embargoed"}):
        picks = Visitor(key).picks(list="related", **page)
        assert (picks["list"], picks["heading"], len(picks["items"])) == ("hot", "Popular now", 2)


def test_the_hot_list_stands_in_when_ranking_fails(site, key, monkeypatch):
    site.stock(2)
    monkeypatch.setattr("newsrec.engine.layouts.scored_together", lambda *arguments: 1 / 0)
    assert (Visitor(key).picks()["list"], len(Visitor(key).ids())) == ("hot", 2)


def test_a_pick_gives_away_neither_extra_fields_nor_a_paywalled_body(site, key):
    site.publish("free", body="For anyone.", extra={"note": "internal"})
    site.publish("paid", body="Behind the wall.", access="paywall")
    site.settle()
    answer = Visitor(key).post("picks").text
    assert "For anyone." in answer
    assert "internal" not in answer and "Behind" not in answer


def test_an_article_without_a_url_links_to_the_app_if_that_is_on(site, key, configure):
    site.stock(1)
    configure(public_url="https://example.com/recs")
    assert Visitor(key).picks()["items"][0]["url"] == "https://example.com/recs/articles/1"
    configure(app=False)
    assert Visitor(key).picks()["items"][0]["url"] is None


def test_a_bad_request_is_told_what_is_wrong(key):
    visitor = Visitor(key)
    assert "list" in visitor.post("picks", list="best").json()["detail"]
    assert "from 1 to 20" in visitor.post("picks", {"limit": 21}).json()["detail"]
    assert visitor.post("picks", url="x" * 40_000).status_code == 413


def test_a_pictures_path_is_the_publishers_except_in_the_demo(site, key, configure):
    site.stock(1, image_url="/whale.svg")
    assert Visitor(key).picks()["items"][0]["image_url"] == "/whale.svg"
    configure(demo=True, port=8123)
    assert Visitor(key).picks()["items"][0]["image_url"] == "http://127.0.0.1:8123/whale.svg"
