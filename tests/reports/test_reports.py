"""What a report counts, and in which row and period."""

from datetime import date, datetime, timedelta

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.base.time import as_datetime, as_time
from newsrec.crowd import visitors
from newsrec.models.rollups import ReportDay
from newsrec.reports import days, tail
from newsrec.reports.groupings import GROUPINGS
from newsrec.reports.query import Question, over_time
from newsrec.reports.spans import Span
from newsrec.retention.trimming import trim
from newsrec.storage import articles
from newsrec_core.time import DAY, HOUR, MINUTE
from tests.pages.home_page import RAIL, HomePage
from tests.reports.asking import event, report, table
from tests.reports.test_rollups import all_rows


@pytest.fixture
def week(site, roll_up):
    """Ann reads a joint piece from a rail. The others come by themselves."""
    site.publish("joint", category="Sport", author="Al and Bo", editions=["North", "South"])
    site.settle()
    page = HomePage(site, "ann", RAIL)
    page.report("impression", "joint")
    page.report("read", "joint")
    page.report("read", "joint", dwell_seconds=40)
    site.publish("own", category="SPORT", author="al", editions=["South"])
    site.publish("advert", kind="sponsored")
    site.send(
        event("bob", "own", dwell_seconds=20),
        event("bob", "own", "paywall"),
        event("bob", "advert"),
        event("bob", "late"),
        event("cy", "own", ago=8 * DAY),
        event("di", "own", ago=15 * DAY),
    )
    roll_up()


def test_every_grouping_has_all_reads_and_the_same_totals(week):
    assert {by: table(by, "reads") for by in GROUPINGS} == {
        "edition": {"North": 1, "South": 2, None: 2},
        "category": {"SPORT": 2, None: 2},
        "author": {"al": 2, "Bo": 1, None: 2},
        "article": {"joint": 1, "own": 1, "advert": 1, "late": 1},
        "surface": {"side": 1, None: 3},
        "module": {"rail": 1, None: 3},
    }
    [(total, before)] = {(each.total, each.total_before) for each in map(report, GROUPINGS)}
    assert total == (1, 1, 1, 1.0, 4, 0, 60, 30.0, 1, 0, 0)
    assert (before.reads, before.click_rate) == (1, None)
    assert table("module", "reading_seconds", "paywalls") == {"rail": (40, 0), None: (20, 1)}


def test_an_article_counts_by_what_it_is_now(site, week):
    site.publish("own", category="City")
    site.publish("late", category="City")
    assert table("category", "reads") == {"Sport": 1, "City": 2, None: 1}


def test_twins_are_one_row(site, roll_up):
    for id in ("one", "two"):
        site.publish(id, title="Ferry returns", url=f"https://paper.example/{id}")
        site.send((f"reader of {id}", id, "read"))
    roll_up()
    site.publish("two", title="Ferry returns", url="https://paper.example/one")
    assert list(table("article", "reads").values()) == [2]


def test_a_report_can_be_narrowed_and_keeps_to_bound_editions(week):
    assert table("article", "reads", only={"author": "BO"}) == {"joint": 1}
    assert table("article", "reads", only={"kind": "sponsored"}) == {"advert": 1}
    assert table("author", "reads", only={"module": "rail"}) == {"Al": 1, "Bo": 1}
    north = {"editions": frozenset(["north"])}
    assert table("edition", "reads", **north) == {"North": 1, None: 1}
    assert table("surface", "reads", **north) == {"side": 1, None: 1}
    assert table("article", "reads", **north) == {"joint": 1, "advert": 1}


def test_an_impression_that_names_no_page_is_seen_once(site, roll_up):
    [a] = site.stock(1)
    site.page("ann", surface="app")
    site.send(*(event(id, a, "impression", ago) for id in ("ann", "bob") for ago in (0, 1)))
    roll_up()
    assert table("surface", "served", "seen") == {"app": (1, 1), None: (0, 1)}


def test_visitors_without_consent_are_counted_apart_and_once(site, roll_up, pass_time):
    site.stock(1)
    for count in (1, 2):
        visitors.count_reads(articles.catalogue().articles.values(), "203.0.113.9")
        for _ in range(2):
            roll_up()
            assert table("article", "reads", "visitor_reads") == {"a000": (0, count)}
            pass_time(7 * MINUTE)


@pytest.mark.parametrize("zone", ["Asia/Kolkata", "America/New_York"])
def test_a_date_is_the_sites_day_even_after_its_zone_changes(site, roll_up, settings, zone):
    settings.TIME_ZONE = zone
    day = as_datetime(clock.now() - 3 * DAY).date()
    span = Span.asked(day, day, clock.now())
    times = (span.start - 1, span.start, span.end - 1, span.end)
    site.send(*(event(f"r{time}", "a", time=time) for time in times))
    roll_up()
    found = report("article", day, day)
    assert (found.total.reads, found.total_before.reads) == (2, 1)
    three = Question("article", Span.asked(day - timedelta(1), day + timedelta(1), clock.now()))
    _, steps, _ = over_time(three, articles.catalogue(), clock.now())
    assert [step.reads for step in steps] == [1, 2, 1]

    settings.TIME_ZONE = "Asia/Tokyo"
    site.send(event("late", "a", time=span.start))
    roll_up()
    assert report("article").total.reads == 5


def test_the_period_before_is_as_long_on_the_clock_and_as_far_along(settings):
    settings.TIME_ZONE = "Europe/Berlin"
    now = as_time(datetime.fromisoformat("2026-03-31T09:20+02:00"))

    def spelled(span):
        return [f"{as_datetime(time):%d %H:%M}" for time in (span.start, span.end)]

    usual, this_week = (
        Span.asked(None, None, now),
        Span.asked(date(2026, 3, 30), date(2026, 4, 5), now),
    )
    assert spelled(usual) + spelled(usual.before(now)) == [
        "24 10:00",
        "31 10:00",
        "17 10:00",
        "24 10:00",
    ]
    assert spelled(this_week.before(now)) == ["23 00:00", "24 10:00"]


@pytest.mark.parametrize(
    ("first", "last", "cause"),
    [
        (date(2026, 2, 2), date(2026, 2, 1), "start before"),
        (date(2024, 1, 1), date(2026, 1, 1), "400 days"),
        (None, date.max, "years"),
    ],
)
def test_a_period_that_cannot_be_is_refused(first, last, cause):
    with pytest.raises(UserError, match=cause):
        Span.asked(first, last, clock.now())


@pytest.mark.slow
def test_an_upgrade_fills_the_reports_and_leaves_the_other_sums(site, week, roll_up, monkeypatch):
    def everything():
        return [report(by).rows() for by in ("article", "module")], all_rows()

    before, latest = everything(), MigrationExecutor(connection).loader.graph.leaf_nodes()
    for targets in ([("newsrec", "0022_subscribers")], latest):
        MigrationExecutor(connection).migrate(targets)
    assert (len(report("article")), report("article").is_complete) == (0, False)
    monkeypatch.setattr(tail, "EVENTS_AT_ONCE", 3)
    roll_up()
    assert (everything(), report("article").is_complete) == (before, True)


def test_retention_deletes_old_days(site, roll_up, pass_time):
    for reader in ("ann", "bob"):
        pass_time(401 * DAY + 2 * HOUR)
        site.send(event(reader, "a"))
        roll_up()
    trim(clock.now())
    assert (ReportDay.objects.count(), report("article").total.reads) == (1, 1)


def test_a_batch_is_added_once_when_two_processes_overlap(site, monkeypatch):
    site.send(event("ann", "a", dwell_seconds=5))
    merged = days.merged

    def overtaken(*parts):
        stale = merged(*parts)
        monkeypatch.setattr(days, "merged", merged)
        tail.catch_up(clock.now())
        return stale

    monkeypatch.setattr(days, "merged", overtaken)
    tail.catch_up(clock.now())
    assert table("article", "reads", "reading_seconds") == {"a": (1, 5)}
