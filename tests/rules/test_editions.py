"""A rule that is bound to editions acts only on their articles and pages."""

import pytest

from newsrec.base import clock
from newsrec.rules.pacing import pace
from newsrec_core.time import HOUR
from tests.articles.titles import bound_to


@pytest.fixture
def titles(site):
    stock = {"n": ["North"], "s": ["South"], "both": ["North", "South"], "wire": []}
    for prefix, editions in stock.items():
        site.stock(1, prefix, editions=editions, category="city")
    return bound_to(site, "North"), bound_to(site, "South")


def rule(site, name="a", **fields):
    saved = site.http.put(f"/rules/{name}", json=fields).raise_for_status().json()
    site.settle()
    return saved


def hot(site, **options):
    return [item["id"].removesuffix("000") for item in site.get("/hot", **options)["items"]]


def test_an_exclusion_hides_nothing_from_another_edition(site, titles):
    north, south = titles
    assert rule(north, action="exclude", categories=["city"])["editions"] == ["North"]
    assert hot(north) == hot(site, edition="north") == []
    assert set(hot(south)) == set(hot(site)) == {"s", "both", "wire"}


def test_a_pin_leads_only_its_own_editions_pages(site, titles):
    north, south = titles
    before = hot(south), hot(site)
    rule(south, "theirs", action="exclude", articles=["wire000"], lists=["latest"])
    saved = rule(north, action="pin", articles=["s000", "wire000"], lists=["hot", "latest"])
    assert [each["detail"] for each in saved["conflicts"]] == [
        "No article in its editions has the id s000. The rule will act on one that arrives."
    ]
    assert (hot(north)[0], (hot(south), hot(site))) == ("wire", before)
    assert "s" not in hot(north)


def test_a_bound_key_has_only_its_own_editions_rules(site, titles):
    north, pin = titles[0], {"action": "pin", "articles": ["n000"], "modules": ["lead"]}
    rule(site, "everyones", **pin)
    rule(site, "norths", **pin, editions=["north"])
    assert [(r["name"], r["modules"]) for r in north.get("/rules")["items"]] == [
        ("norths", ["lead"])
    ]
    conflicts = north.http.put("/rules/second", json=pin).json()["conflicts"]
    assert {(each["rule"], each["detail"].partition(" pins ")[0]) for each in conflicts} >= {
        (None, "A rule that is also for other editions"),
        ("norths", "“norths”"),
    }
    assert "everyones" not in str(conflicts)
    assert north.http.put("/rules/everyones", json=pin).status_code == 403
    assert north.http.put("/rules/new", json=pin | {"editions": ["South"]}).status_code == 403


def test_a_must_know_story_is_not_owed_to_another_editions_readers(site, titles):
    north, south = titles
    rule(north, action="must_know", articles=["n000"], reach=1, ends_at=clock.now() + HOUR)
    site.stock(1, "more", editions=["South"])
    north.page("ann")
    south.page("bo", exclude="both000")
    pace(clock.now())
    assert north.get("/rules/a")["progress"] == {"active": 1, "reached": 1}
