"""Visitors who gave no consent are counted only if the publisher chooses, and only as totals."""

import pytest

from newsrec.base import clock
from newsrec.retention.trimming import trim
from newsrec.storage import redis
from newsrec.storage.log import visitor_reads
from newsrec.trends import finding
from newsrec_core.time import DAY, HOUR, MINUTE
from tests.web.widget.visitors import ORIGIN, Visitor, logged_events, logged_pages


@pytest.fixture
def counting(configure):
    configure(widget_counts_visitors=True)


def read(article):
    return {"type": "read", "article_id": article}


def portrait(site, article):
    return site.get(f"/articles/{article}")["portrait"]


def test_nobody_is_counted_unless_the_publisher_chooses(site, key):
    site.stock(1)
    assert Visitor(key).layout({"name": "top"})["counts"] is False
    assert Visitor(key).post("events", events=[read("a000")]).status_code == 400
    assert portrait(site, "a000")["reads"] == 0


def test_three_networks_outweigh_any_number_of_reads_from_one(site, key, counting):
    site.stock(3)
    assert Visitor(key).layout({"name": "top"})["counts"] is True
    for number in range(12):
        Visitor(key, f"192.0.2.{number}").report(read("a000"), read("a000"))
    for network in range(3):
        Visitor(key, f"10.0.{network}.1").report(read("a001"), read("a002") | {"dwell_seconds": 9})
    redis.client().flushall()
    site.settle()
    assert [item["id"] for item in site.get("/hot")["items"]][:2] == ["a001", "a000"]
    assert [portrait(site, id)["reads"] for id in ("a000", "a001", "a002")] == [12, 3, 0]
    assert (logged_events(), logged_pages()) == ([], [])
    assert not list(redis.client().scan_iter("*:reader:*"))


@pytest.mark.parametrize("headers", [{"Sec_GPC": "1"}, {"User_Agent": "Googlebot/2.1"}])
def test_global_privacy_control_and_crawlers_are_not_counted(site, key, counting, headers):
    site.stock(1)
    assert Visitor(key, **headers).report(read("a000"))["added"] == 0
    assert portrait(site, "a000")["reads"] == 0


def test_many_networks_start_a_trend_and_one_cannot(site, key, counting, pass_time):
    site.stock(1, prefix="city", category="city")
    sport, ferries = site.stock(20, "s", category="sport"), site.stock(1, "f", category="ferries")
    usual = {"article_id": "city000", "type": "read", "time": clock.now() - DAY}
    site.send(*(usual | {"reader_id": f"r{number}"} for number in range(200)))
    Visitor(key).report(*map(read, sport))
    for network in range(8):
        Visitor(key, f"10.0.{network}.1").report(read(ferries[0]))
    for _ in range(3):  # the totals are read anew only while their period is open
        finding.refresh(clock.now())
        topics = [each for each in site.get("/trends")["items"] if each["kind"] == "topic"]
        assert [(each["name"], each["readers"]) for each in topics] == [("ferries", 8)]
        pass_time(10 * MINUTE)


def test_totals_follow_a_twin_and_end_with_retention(site, key, counting, pass_time):
    for id in ("tram", "twin"):
        site.publish(id, title="The tram is back", url=f"{ORIGIN}/{id}")
    site.settle()
    Visitor(key).report(read("tram"), {"type": "read", "url": f"{ORIGIN}/twin"})
    site.publish("twin", title="The tram is back", url=f"{ORIGIN}/tram")
    assert portrait(site, "tram")["reads"] == 2
    pass_time(400 * DAY + HOUR)
    trim(clock.now())
    assert visitor_reads.for_trends(0).is_empty()
