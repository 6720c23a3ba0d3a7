"""Rules for subscribers, for segments, and for articles by their access."""

import pytest

from newsrec.base import clock
from newsrec.models import StoredRule
from newsrec.rules.pacing import pace
from tests.rules.test_every_surface import put
from tests.web.desk.staff import fields_of, words_of

NO_WALLS = {"action": "exclude", "access": "paywall", "subscriber": False}


@pytest.fixture
def shown(site):
    """A function that gives a reader's next page. Ann subscribes, and Bob is a student."""
    site.stock(1, "free", category="city")
    site.stock(1, "paid", category="city", access="paywall")
    site.stock(1, "opera", hours_old=5, category="arts", access="paywall")
    site.profile("ann", subscriber=True)
    site.profile("bob", segment="Student")

    def look(reader):
        site.settle()
        return [id.removesuffix("000") for id in site.ids(reader, peek=True)]

    return look


def test_a_rule_follows_a_subscription_from_the_very_next_page(site, shown):
    saved = put(site, **NO_WALLS)
    assert (saved["access"], saved["subscriber"], saved["conflicts"]) == ("paywall", False, [])
    assert (len(shown("ann")), shown("bob")) == (3, ["free"])
    assert site.get("/readers/bob/why/paid000")["rules"] == ["rule"]
    site.send({"reader_id": "bob", "type": "subscribe"})
    site.profile("ann", subscriber=False)
    assert [len(site.ids(id, peek=True)) for id in ("ann", "bob")] == [1, 3]


def test_access_narrows_a_section_and_a_segment_matches_in_any_case(site, shown):
    put(site, action="exclude", categories=["city"], access="paywall", segments=["STUDENT"])
    assert (set(shown("bob")), len(shown("ann"))) == ({"free", "opera"}, 3)
    put(site, action="pin", categories=["city"], access="paywall", position=3)
    assert shown("bob")[2] == "paid"


def test_an_unknown_reader_gets_every_exclusion_and_no_offer(site, shown, redis_down):
    put(site, "offer", action="pin", articles=["free000"], subscriber=False)
    put(site, action="exclude", articles=["paid000"], subscriber=True, segments=["staff"])
    site.settle()
    with redis_down():
        items = site.page("cy")["items"]
    assert {item["id"] for item in items} == {"free000", "opera000"}
    assert "pin" not in {item["source"] for item in items}


def test_rules_conflict_only_where_readers_and_articles_can_meet(site, shown):
    def conflicts(**rule):
        return [each["detail"] for each in put(site, "other", action="boost", **rule)["conflicts"]]

    put(site, **NO_WALLS)
    assert conflicts(access="paywall") == ["“rule” excludes 2 of its articles. Exclusion wins."]
    assert conflicts(access="paywall", subscriber=True) == conflicts(access="free") == []
    assert conflicts(articles=["paid000"], access="free", segments=["student", "staf"]) == [
        "Left out while their access isn’t “free”: paid000.",
        "No reader has the segment “staf”.",
    ]


def test_a_must_know_story_counts_only_the_readers_that_it_is_for(site, shown):
    story = {"articles": ["opera000"], "reach": 1, "ends_at": "2099-01-01"}
    put(site, action="must_know", subscriber=True, **story)
    site.send({"reader_id": "cy", "type": "subscribe"})
    site.settle()
    for reader in ("ann", "bob", "cy"):
        site.page(reader)
    pace(clock.now())
    assert site.get("/rules/rule")["progress"] == {"active": 2, "reached": 2}


def test_the_desk_previews_keeps_and_explains_such_a_rule(site, shown, eve):
    for reader in ("ann", "bob"):
        site.page(reader, limit=1)
    site.settle()
    form = {"name": "No walls", **NO_WALLS}
    assert "50% of pages would change" in words_of(eve.post("rules/new/", **form, preview=""))
    eve.post("rules/new/", **form)
    path = f"rules/{StoredRule.objects.get().pk}/"
    eve.post(f"{path}edit/", **fields_of(eve.get(f"{path}edit/")) | {"note": "For now"})
    assert "that is behind the paywall Where For non-subscribers" in eve.reads(path)
    site.settle()
    assert "it is not shown" in eve.reads("why/", article="paid000", segment="student")
    assert "it is shown" in eve.reads("why/", article="paid000", subscriber=True)
