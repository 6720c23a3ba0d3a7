"""The route that fills all of a page's modules."""

from itertools import chain

import pytest

from newsrec.base import clock
from newsrec_core.time import HOUR, MINUTE

HOME = [
    {"name": "lead", "limit": 3},
    {"name": "most read", "list": "hot", "limit": 4},
    {"name": "latest", "list": "latest", "limit": 5},
]


def ask(site, modules, reader="ann", **options):
    return site.http.post(f"/readers/{reader}/layout", json={"modules": modules}, params=options)


def ids(site, modules=HOME, reader="ann", **options):
    page = ask(site, modules, reader, **options).raise_for_status().json()
    return [[item["id"] for item in module["items"]] for module in page["modules"]]


def test_modules_come_in_order_with_positions_that_count_on(site):
    site.stock(20)
    page = ask(site, HOME).raise_for_status().json()
    assert [module["name"] for module in page["modules"]] == ["lead", "most read", "latest"]
    items = [item for module in page["modules"] for item in module["items"]]
    assert [item["position"] for item in items] == list(range(1, 13))
    assert len({item["id"] for item in items}) == 12
    assert page["request_id"] and all(item["reason"] for item in items)


def test_a_layout_uses_nothing_up_and_a_feed_uses_up_nothing_of_a_layout(site, pass_time):
    site.stock(12, hours_old=48)
    first = ids(site)
    site.settle()
    assert sorted(site.ids("ann", limit=12)) == sorted(chain(*first))
    site.settle()
    pass_time(2 * HOUR)
    assert ids(site) == first


def test_reloads_give_the_same_page_while_new_articles_are_being_tried(site, pass_time):
    read = site.stock(20, "read", hours_old=2)
    site.stock(40, "new")
    site.send(*((f"r{n}", id, "read") for n in range(9) for id in read))
    site.settle()
    first = ids(site, [{"name": "all", "limit": 20}])
    assert first != ids(site, [{"name": "all", "limit": 20}], "bob")
    for _ in range(8):
        pass_time(5 * MINUTE)
        assert ids(site, [{"name": "all", "limit": 20}]) == first


def test_what_was_seen_sinks_what_was_read_goes_and_the_rest_moves_up(site, pass_time):
    site.stock(30, hours_old=48)
    modules = [{"name": "top", "limit": 3}, {"name": "rest", "limit": 27}]
    [passed_over, read, unseen], rest = ids(site, modules)
    site.send(("ann", passed_over, "impression"), ("ann", read, "read"))
    pass_time(HOUR)
    top, below = ids(site, modules)
    assert top == [unseen, *rest[:2]] and passed_over in below and read not in below


def test_a_pinned_lead_outlasts_reloads_until_it_is_read(site):
    site.stock(20)
    site.publish("lead", published_at=clock.now() - 30 * HOUR)
    site.http.put("/rules/lead", json={"action": "pin", "articles": ["lead"]}).raise_for_status()
    site.settle()
    for _ in range(4):
        assert ids(site)[0][0] == "lead"
        site.send(("ann", "lead", "impression"))
        site.settle()
    site.send(("ann", "lead", "read"))
    assert "lead" not in chain(*ids(site))


def test_why_explains_an_article_in_the_module_that_it_is_asked_about(site):
    site.stock(20)
    site.publish("old", published_at=clock.now() - 30 * HOUR)
    pin = {"action": "pin", "articles": ["old"], "modules": ["Lead"]}
    site.http.put("/rules/top", json=pin).raise_for_status()
    site.settle()
    in_lead, in_feed = (site.get("/readers/ann/why/old", **o) for o in ({"module": "lead"}, {}))
    assert (in_lead["position"], in_lead["rules"]) == (1, ["top"])
    assert (in_feed["shown"], in_feed["rules"]) == (False, [])


def test_a_modules_filter_replaces_the_layouts_but_exclusions_add_up(site):
    site.publish("cup", category="sport", author="Ann Lee", tags=["cup"])
    site.publish("paid", category="sport", access="paywall")
    site.publish("bet", category="sport", tags=["betting"])
    site.publish("vote", category="city", editions=["north"])
    site.publish("bus", category="city", editions=["south"], kind="live")
    site.settle()
    cases = [
        ({}, {"category": "city"}, {"vote", "bus"}),
        ({"category": "sport"}, {"category": "city"}, {"cup", "paid", "bet"}),
        ({"not_tag": ["cup"], "category": "sport"}, {"not_tag": "betting"}, {"paid"}),
        ({"access": "paywall"}, {}, {"paid"}),
        ({"author": "ann lee"}, {}, {"cup"}),
        ({"edition": "North", "exclude": ["cup", "bet"]}, {}, {"vote", "paid"}),
        ({"kind": "live", "list": "latest"}, {}, {"bus"}),
        ({"candidates": ["bus", "cup", "gone"], "kind": "news"}, {}, {"cup"}),
        ({"candidates": []}, {}, set()),
    ]
    for own, shared, wanted in cases:
        assert set(ids(site, [{"name": "m", **own}], **shared)[0]) == wanted, (own, shared)


def test_the_article_beside_a_related_module_is_in_no_module(site):
    site.stock(6)
    modules = [{"name": "top", "limit": 3}, {"name": "m", "list": "related", "article_id": "a000"}]
    top, related = ids(site, modules)
    assert sorted(top + related) == ["a001", "a002", "a003", "a004", "a005"]


def test_a_related_module_whose_article_has_gone_is_empty_and_the_page_stands(site):
    site.stock(5)
    modules = [{"name": "more", "list": "related", "article_id": "gone"}, {"name": "top"}]
    assert list(map(len, ids(site, modules))) == [0, 5]


def test_a_peek_records_nothing(site):
    site.stock(5)
    ids(site, peek=True)
    site.settle()
    assert site.http.get("/readers/ann").status_code == 404


def test_a_layout_is_served_while_redis_is_down(site, redis_down):
    site.stock(20)
    ids(site)
    with redis_down():
        page = ask(site, HOME).raise_for_status().json()
    assert page["degraded"] and [len(module["items"]) for module in page["modules"]] == [3, 4, 5]


def test_a_bad_module_is_refused_with_its_place_and_field(site):
    refused = [
        ([], "modules"),
        ({"name": "a"}, "modules"),
        ([{"name": str(n), "limit": 1} for n in range(21)], "1 to 20"),
        ([{"name": name, "limit": 100} for name in "abc"], "200 articles"),
        (["lead"], "object"),
        ([{}], "name"),
        ([{"name": "a"}, {"name": "A"}], "another module's"),
        ([{"name": "a", "list": "best"}], "list"),
        ([{"name": "a", "list": "related"}], "article_id"),
        ([{"name": "a", "article_id": "x"}], "article_id"),
        ([{"name": "a", "limit": 0}], "limit"),
        ([{"name": "a", "limit": True}], "limit"),
        ([{"name": "a", "section": "sport"}], "section"),
        ([{"name": "a", "kind": "advert"}], "kind"),
        ([{"name": "a", "candidates": [{"id": "x"}]}], "candidates"),
        ([{"name": "a", "candidates": "x,y"}], "a list of ids"),
        ([{"name": "a", "candidates": list(range(1001))}], "1,000"),
    ]
    for modules, named in refused:
        answer = ask(site, modules)
        assert answer.status_code == 400 and named in answer.json()["detail"], answer.text
    assert "1" in ask(site, [{"name": "a"}, {"name": "b", "limit": 0}]).json()["detail"]
    assert ask(site, HOME, limit=3).status_code == 400


@pytest.mark.parametrize("asked_in, wanted", [("es-MX,es;q=0.9", "es"), ("pt, en;q=0.5", "en")])
def test_a_new_reader_gets_the_language_that_they_ask_in(site, asked_in, wanted):
    for language in ("en-GB", "es-ES", "ar"):
        site.stock(15, language[:2], language=language)
    site.http.headers["Accept-Language"] = asked_in
    assert {id[:2] for id in chain(*ids(site), site.ids("ann"))} == {wanted}
    assert {id[:2] for id in site.ids("ann", language="es")} == {"es"}
