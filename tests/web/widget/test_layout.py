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
