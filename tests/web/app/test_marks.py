"""How the app shows what is paid, sponsored or updated."""

import pytest

from newsrec.base import clock
from newsrec.trends import current_trends
from newsrec.trends.current_trends import Board, Trend
from newsrec_core.time import HOUR, MINUTE
from tests.social.people import follow
from tests.web.app.readers import Reader, text_of

LISTS = ("/", "/hot", "/sections/city", "/search?q=tram", "/explore", "/articles/1")


def marks(page):
    """Returns the marks of each card or article that has any, by its headline."""
    found = {}
    for card in page.all("article"):
        head = card.find("header") if card.get("class") != "card" else card
        own = [text_of(each) for each in head.iter("span") if "mark" in each.get("class", "")]
        if own:
            found[text_of(next(each for each in head if each.tag in ("h1", "h2", "h3")))] = own
    return found


@pytest.mark.slow
def test_an_advert_is_in_no_list_until_a_rule_asks_and_is_then_labelled(site, ann):
    alike = {"category": "City", "story": "tram", "summary": "tram", "author": "Kim"}
    site.stock(2, hours_old=1, **alike)
    site.stock(1, "ad", kind="sponsored", **alike)
    site.stock(1, "offer", kind="sponsored", category="Partners")
    current_trends.swap_in({Board("", ""): [Trend("topic", "tram", 9, 1, [3, 1])]})
    ann.open("/you")
    follow(site, f"{ann.id}>author:Kim")
    for reader in (ann, Reader(sec_gpc="1")):
        for path in ("/following", "/person/author:kim", "/sections", *LISTS):
            page = reader.open(path)
            assert (page.status, "ad000" in page.text, page.link("Partners")) == (200, False, None)
    site.http.put("/rules/paid", json={"action": "pin", "articles": ["ad000"]}).raise_for_status()
    site.settle()
    for path in LISTS:
        page = Reader().open(path)
        assert (marks(page), "Editor" in page.text) == ({"ad000": ["Sponsored"]}, False), path
    assert Reader().open("/explore").texts("li/span") == ["Sponsored"]
    assert marks(ann.read("ad000")) == marks(ann.open("/history")) == {"ad000": ["Sponsored"]}


@pytest.mark.slow
def test_a_live_article_comes_back_marked_for_each_update_until_it_is_read(site, ann, pass_time):
    live = {"kind": "live", "access": "paywall", "published_at": clock.now() - HOUR}
    site.publish("live", **live)
    site.stock(3, hours_old=1, updated_at=clock.now())
    assert marks(ann.open("/")) == marks(ann.read("live")) == {"live": ["Subscribers"]}
    for _ in range(2):
        assert "live" not in ann.open("/").titles()
        pass_time(MINUTE)
        site.publish("live", updated_at=clock.now(), **live)
        site.settle()
        pass_time(MINUTE)
        page = ann.open("/")
        assert page.reasons["live"] == "Updated since you read it"
        assert (
            marks(page) == marks(read := ann.read("live")) == {"live": ["Updated", "Subscribers"]}
        )
        assert read.texts("header//time")[1].startswith("Updated ")
