"""Trends: unusual against their own baseline, by region, and never one reader's doing."""

import pytest

from newsrec.base import clock
from newsrec.trends import counting
from newsrec.trends.jobs import TRENDS
from newsrec_core.time import DAY
from tests.social.people import relate

SCIENCE = {("topic", "Science"), ("story", "science")}
FARMING = {("topic", "Farming"), ("story", "farming")}


def read(site, article, count, days_ago=0, who="r", **more):
    time = clock.now() - days_ago * DAY
    event = {"article_id": article, "type": "read", "time": time, **more}
    site.send(*({"reader_id": f"{who}{number}", **event} for number in range(count)))


def trends(site, **options):
    assert TRENDS.run().status == "done"
    answer = site.get("/trends", **options)
    return answer["region"], {(item["kind"], item["name"]) for item in answer["items"]}


@pytest.fixture(autouse=True)
def usual_days(site):
    """Sport always has 60 readers, 20 of them in the north, and the rest hardly any."""
    for id in ("sport", "science", "farming"):
        site.publish(id, category=id.title(), publisher=f"{id} weekly")
    site.settle()
    for days_ago in (2, 1, 0):
        read(site, "sport", 40, days_ago, region="south")
        read(site, "sport", 20, days_ago, "n", region="North")
    read(site, "science", 1, 2)


def test_what_is_unusual_trends_and_what_is_merely_large_does_not(site):
    assert trends(site) == (None, set())
    read(site, "science", 10)
    assert trends(site) == (None, SCIENCE)
    item = site.get("/trends")["items"][0]
    assert (item["readers"], item["expected"], item["articles"][0]["id"]) == (10, 0.74, "science")


def test_an_article_that_turns_out_to_be_sponsored_leaves_the_baseline_at_once(site):
    read(site, "science", 10)
    assert trends(site) == (None, SCIENCE)
    site.publish("sport", kind="sponsored")
    assert trends(site) == (None, set())  # the other articles' readers have always read science


def test_a_busy_day_for_everything_is_no_trend(site):
    read(site, "sport", 300, who="crowd")
    read(site, "science", 6, who="crowd")
    assert trends(site) == (None, set())


def test_a_new_story_trends_only_if_it_outdoes_the_other_new_ones(site):
    for id, readers in zip(site.stock(4), (10, 10, 10, 40), strict=True):
        read(site, id, readers)
    assert trends(site) == (None, {("story", "a003")})


def test_one_reader_cannot_make_a_trend(site):
    ids = site.stock(20, category="Farming")
    site.send(*(("keen", id, kind) for id in ids for kind in ("read", "like", "share") * 5))
    assert trends(site) == (None, set())


def test_a_region_has_its_own_trends_and_one_without_data_gets_the_sites(site):
    read(site, "farming", 8, who="n", region="north")
    read(site, "science", 12, region="south")
    site.profile("ann", region="NORTH")
    assert trends(site, region="North") == trends(site, reader_id="ann") == ("north", FARMING)
    assert trends(site, region="west") == (None, FARMING | SCIENCE)


def test_a_mute_or_a_withdrawal_acts_on_the_stored_trends(site):
    read(site, "science", 10)
    assert trends(site, reader_id="ann")[1]
    relate(site, "mutes", "ann>publisher:science weekly")
    assert site.get("/trends", reader_id="ann")["items"] == []
    site.http.delete("/articles/science")
    site.settle()
    assert site.get("/trends")["items"] == []


@pytest.mark.parametrize("was_read_before", [True, False])
def test_a_small_edition_has_trends_of_its_own_beside_a_large_one(
    site, monkeypatch, was_read_before
):
    monkeypatch.setattr(counting, "KEPT", 1)
    site.publish("large", category="Large", editions=["Large"])
    for id in ("ferry", "council"):
        site.publish(id, category=id.title(), editions=["Small"])
    site.publish("advert", category="Advert", editions=["Small"], kind="sponsored")
    site.settle()
    read(site, "council", 3 * was_read_before, days_ago=2)
    for id, readers in (("large", 60), ("advert", 40), ("ferry", 12)):
        read(site, id, readers)
    assert (
        trends(site)[1]
        == trends(site, edition="large")[1]
        == {("topic", "Large"), ("story", "large")}
    )
    assert trends(site, edition="small")[1] == {("topic", "Ferry"), ("story", "ferry")}
    assert trends(site, edition="small", category="council")[1] == set()
    both = site.get("/trends", edition="small,large")["items"]
    assert [each["name"].lower() for each in both] == ["large", "large", "ferry", "ferry"]
