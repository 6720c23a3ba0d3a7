"""A rule that is put through the API, seen from each place where articles are listed."""

import pytest

from newsrec.reports.receipt import receipt_for
from newsrec.storage import articles, exposure_queue
from tests.web.app.readers import Reader
from tests.web.widget.visitors import ORIGIN, Visitor

EDITORS_PICK = "Editor's pick"


@pytest.fixture
def surfaces(site):
    """A function that gives the ids on each, for readers who have been served nothing."""
    site.publish("start", category="city")
    for hours, name in enumerate(("new", "mid", "old"), 1):
        site.stock(1, name, hours_old=hours, category="city", summary="harbour " + name * 3)
    key = site.run("key", "create", "paper", "--role", "public", "--origin", ORIGIN).split()[-1]

    def ids(path):
        return [item["id"] for item in site.get(path)["items"]]

    def look():
        site.settle()
        lists = {
            "recommended": site.ids("ann", peek=True),
            "hot": site.ids("ann", "hot", peek=True),
            "public hot": ids("/hot"),
            "related": ids("/articles/start/related"),
            "widget": Visitor(key).ids(),
            "widget, hot": Visitor(key).ids(list="hot"),
            "widget, related": Visitor(key).consent().ids(list="related", article_id="start"),
            "app": Reader().open("/").titles(),
            "app, unprofiled": Reader(sec_gpc="1").open("/").titles(),
            "app, section": Reader().open("/sections/city").titles(),
            "app, search": Reader().open("/search?q=harbour").titles(),
            "app, related": Reader().read("start").titles("related"),
        }
        assert all(lists.values()), lists
        return lists

    look.key = key
    return look


def put(site, name="rule", **rule):
    return site.http.put(f"/rules/{name}", json=rule).raise_for_status().json()


def where(lists, test):
    return {name for name, ids in lists.items() if test(ids)}


@pytest.mark.slow
def test_a_pin_leads_every_list_until_an_exclusion_beats_it(site, surfaces):
    assert not where(surfaces(), lambda ids: ids[0] == "old000")
    put(site, action="pin", articles=["old000"])
    assert not where(surfaces(), lambda ids: ids[0] != "old000")
    assert put(site, "out", action="exclude", articles=["old000"])["conflicts"]
    assert not where(surfaces(), lambda ids: "old000" in ids)
    assert site.http.delete("/rules/out").status_code == 204
    assert not where(surfaces(), lambda ids: ids[0] != "old000")


def test_a_buried_article_ends_every_list(site, surfaces):
    put(site, action="bury", articles=["new000"])
    assert not where(surfaces(), lambda ids: ids[-1] != "new000")


def test_a_rule_for_one_surface_leaves_the_others(site, surfaces):
    put(site, action="exclude", articles=["mid000"], surfaces=["widget"])
    without = where(surfaces(), lambda ids: "mid000" not in ids)
    assert without == {"widget", "widget, hot", "widget, related"}


def test_a_pin_is_labelled_and_joins_no_list_that_it_has_no_place_on(site, surfaces):
    put(site, action="pin", articles=["start"])
    lists = surfaces()
    assert where(lists, lambda ids: "start" not in ids) == {
        "related",
        "widget, related",
        "app, related",
        "app, search",
    }
    assert site.page("ann")["items"][0]["reason"] == EDITORS_PICK
    assert site.get("/hot")["items"][0]["source"] == "pin"
    assert Reader().open("/sections/city").reasons["start"] == EDITORS_PICK
    labels = [item["label"] for item in Visitor(surfaces.key).picks()["items"]]
    assert labels == ["Editor’s pick", None, None, None]


def test_why_names_the_stage_that_dropped_an_article(site, surfaces):
    put(site, "legal", action="exclude", articles=["mid000"])
    site.send(("ann", "old000", "read"))
    site.settle()
    new, mid, old = (site.get(f"/readers/ann/why/{name}000") for name in ("new", "mid", "old"))
    assert (new["shown"], mid["shown"], old["shown"]) == (True, False, False)
    assert (mid["stage"], mid["rules"], old["stage"]) == ("filter", ["legal"], "filter")
    assert "read" in old["reason"]


def test_a_receipt_names_every_surface_whether_or_not_it_has_a_reader(site, surfaces):
    surfaces()
    site.http.delete("/articles/mid000")
    site.settle()
    exposure_queue.drain()
    receipt = receipt_for(articles.get("mid000")["number"])
    assert {each[:2] for each in receipt.surfaces} == {
        *((page, "") for page in ("hot", "related")),
        *((page, "widget") for page in ("recommended", "hot", "related")),
        *((page, "app") for page in ("recommended", "hot", "related", "section", "search")),
    }
