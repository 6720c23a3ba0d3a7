"""A page's widgets, filled together."""

import json

from tests.web.widget.visitors import Visitor, logged_events, logged_pages

MODULES = [
    {"name": "top", "limit": 2, "surface": "home"},
    {"name": "more", "list": "related", "limit": 2},
    {"name": "new", "list": "latest", "limit": 20},
]


def ids_in(layout):
    return [item["id"] for module in layout["modules"] for item in module["items"]]


def test_no_article_comes_twice_and_the_pages_own_never(site, key):
    ids = site.stock(8)
    shared = Visitor(key).get("layout", modules=json.dumps(MODULES), article_id="a000").json()
    own = Visitor(key).consent().layout(*MODULES, article_id="a000")
    for layout in (shared, own):
        assert sorted(ids_in(layout)) == ids[1:]
        assert [each["list"] for each in layout["modules"]] == ["recommended", "related", "latest"]
    assert [page.request_id for page in logged_pages()] == [own["request_id"]]


def test_a_ticket_names_its_position_on_the_whole_page(site, key):
    site.stock(8)
    visitor = Visitor(key).consent()
    layout = visitor.layout(*MODULES)
    visitor.report({"type": "impression", "ticket": layout["modules"][1]["items"][0]["ticket"]})
    assert logged_events("request_id", "position") == [(layout["request_id"], 3)]
    assert [tuple(module)[:3] for module in logged_pages()[0].modules] == [
        ("top", "recommended", "widget:home"),
        ("more", "hot", "widget"),
        ("new", "latest", "widget"),
    ]


def test_marks_are_in_the_pages_language_and_a_pinned_advert_is_no_editors_pick(site, key):
    site.stock(1, "ad", kind="sponsored")
    site.stock(1, "paid", access="paywall")
    for position, id in enumerate(("ad000", "paid000"), 1):
        pin = {"action": "pin", "articles": [id], "position": position}
        site.http.put(f"/rules/{id}", json=pin).raise_for_status()
    site.settle()
    advert, paid = Visitor(key).picks(locale="es_ES")["items"]
    assert advert["marks"] == [{"name": "sponsored", "text": advert["label"]}]
    assert advert["label"] == "Contenido patrocinado"
    assert [mark["name"] for mark in paid["marks"]] == ["pick", "paid"]


def test_the_pages_language_chooses_articles_and_the_browsers_only_stands_in(site, key):
    for language in ("en", "es", "ar"):
        site.stock(2, language, language=language)
    visitor = Visitor(key, Accept_Language="ar")
    assert sorted(visitor.ids({"limit": 2}, locale="es-MX")) == ["es000", "es001"]
    assert sorted(visitor.ids({"limit": 2})) == ["ar000", "ar001"]


def test_a_large_layout_counts_as_several_requests(public_key, still_clock):
    visitor = Visitor(public_key("--visitor-rate-limit", 6))
    modules = [{"name": str(number), "limit": 1} for number in range(9)]
    statuses = [visitor.post("layout", modules=modules).status_code for _ in range(3)]
    assert statuses == [200, 200, 429]
