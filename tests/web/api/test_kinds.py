"""Where live and sponsored articles appear, and how they are marked."""

from newsrec.base import clock
from newsrec_core.time import HOUR, MINUTE

LISTS = ("/readers/ann/recommended", "/readers/ann/hot", "/hot", "/articles/a000/related")


def module(site, **fields):
    answer = site.http.post("/readers/ann/layout", json={"modules": [{"name": "top", **fields}]})
    return {item["id"]: item for item in answer.raise_for_status().json()["modules"][0]["items"]}


def rule(site, **fields):
    site.http.put("/rules/one", json=fields).raise_for_status()
    site.settle()


def test_a_sponsored_article_is_on_no_list_that_doesnt_ask_for_it(site):
    site.publish("advert", kind="sponsored", category="cars")
    site.stock(3, category="cars")
    site.send(*((f"r{n}", "advert", "read") for n in range(9)))
    rule(site, action="boost", categories=["cars"])
    for path in LISTS:
        assert "advert" not in [item["id"] for item in site.get(path)["items"]], path
        assert [item["id"] for item in site.get(path, kind="sponsored")["items"]] == ["advert"]
    for name in ("recommended", "hot", "latest"):
        assert len(module(site, list=name)) == 3


def test_a_sponsored_article_says_so_however_it_was_asked_for(site):
    site.publish("advert", kind="sponsored", tags=["partner"])
    site.stock(3)
    shown = [module(site, kind="sponsored"), module(site, candidates=["advert"])]
    for fields in ({"articles": ["advert"]}, {"tags": ["partner"]}):
        for action in ("pin", "boost"):
            rule(site, action=action, **fields)
            page = site.page("ann", peek=True)["items"]
            shown += [module(site), module(site, list="hot"), {item["id"]: item for item in page}]
    for items in shown:
        assert (items["advert"]["reason"], items["advert"]["kind"]) == ("Sponsored", "sponsored")


def test_a_live_article_comes_back_to_its_reader_once_for_each_update(site, pass_time):
    began = clock.now() - 20 * HOUR
    for id, kind in (("blog", "live"), ("report", "news")):
        site.publish(id, kind=kind, published_at=began)
    site.stock(60)
    for ahead in (0, 3 * HOUR):  # a CMS may give its local time as UTC
        site.send(("ann", "blog", "read"), ("ann", "report", "read"))
        site.settle()
        assert not {"blog", "report"} & {*module(site, limit=100), *site.ids("ann", limit=5)}
        pass_time(10 * MINUTE)
        for id, kind in (("blog", "live"), ("report", "news")):
            site.publish(id, kind=kind, published_at=began, updated_at=clock.now() + ahead)
        site.settle()
        pass_time(MINUTE)
        assert module(site, limit=4)["blog"]["source"] == "updated"
        assert "report" not in module(site, limit=100)
        reasons = {item["id"]: item["reason"] for item in site.page("ann", limit=5)["items"]}
        assert reasons["blog"] == "Updated since you read it"
        assert "blog" not in site.ids("ann", limit=5)
    site.send(("ann", "blog", "read"))
    pass_time(4 * HOUR)
    assert "blog" not in module(site, limit=100)


def test_a_live_article_is_not_marked_for_one_who_hasnt_read_it(site):
    site.publish("blog", kind="live", published_at=clock.now() - HOUR, updated_at=clock.now())
    site.settle()
    assert module(site)["blog"]["source"] != "updated"


def test_a_boosted_article_that_no_source_recalled_isnt_said_to_be_liked_by_friends(site):
    site.stock(300)
    site.publish("old", published_at=clock.now() - 900 * HOUR)
    rule(site, action="boost", articles=["old"], strength=100)
    assert module(site, limit=5)["old"]["source"] == "newest"
