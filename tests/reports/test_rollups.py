"""The roll-ups, and the overview that is drawn from them."""

import polars as pl
import pytest
from django.apps import apps
from sqlalchemy import event

from newsrec.base import clock
from newsrec.models.rollups import ArticleSurface, Rollup, RollupMark, SiteHour
from newsrec.reports import adding, distinct, tail
from newsrec.reports.periods import Period
from newsrec.reports.site import figures
from newsrec.storage.log import database
from newsrec.storage.log.stretches import end_of_log
from newsrec_core.catalogue import Catalogue
from newsrec_core.time import DAY, HOUR
from tests.web.desk.staff import number_of


def totals(person, **options):
    return {each.name: each.total for each in person.get("", **options).context["measures"]}


def all_rows():
    models = [model for model in apps.get_models() if issubclass(model, Rollup)]
    return {model: list(model.objects.order_by(*model.KEY).values()) for model in models}


@pytest.fixture
def morning(site):
    """Two readers get five of ten articles each, and one of them clicks."""
    site.stock(10)
    first = site.page("reader-ann", limit=5)["items"][0]["id"]
    site.page("reader-bob", "hot", limit=5)
    read = {"reader_id": "reader-ann", "article_id": first, "type": "read"}
    site.send(read, read | {"dwell_seconds": 30})
    site.send(read | {"reader_id": "reader-cy", "dwell_seconds": 90})
    return first


@pytest.mark.parametrize("at_once", [1, 1000])
def test_the_overview_counts_each_thing_once(morning, eve, roll_up, monkeypatch, at_once):
    monkeypatch.setattr(tail, "EVENTS_AT_ONCE", at_once)
    monkeypatch.setattr(tail, "PAGES_AT_ONCE", at_once)
    roll_up()
    roll_up()
    found = totals(eve)
    assert found.pop("Coverage") in ("50%", "60%")  # a trial may take one slot
    assert found == {
        "Readers": "3",
        "Pages": "2",
        "Reads": "2",
        "Click rate": "10%",
        "Dwell": "1 min",
    }
    shown = eve.get("").context
    assert shown["sources"][0][1].clicks == 1
    assert sum(each.served for _, each in shown["sources"]) == 10
    assert shown["trending"][0][0].article.id == shown["hot"][0].article.id == morning


@pytest.mark.slow
def test_the_rows_are_the_same_however_the_log_is_cut(site, roll_up, pass_time, monkeypatch):
    articles = site.stock(4)
    for reader in ("ann", "bob", "ann", "cy"):
        site.page(reader, limit=4)
        site.send(*((reader, each, kind) for each in articles for kind in ("impression", "read")))
        site.send({"reader_id": reader, "article_id": "late", "type": "read", "dwell_seconds": 7})
        pass_time(HOUR // 2)

    def summed(at_once, batches=1):
        for model in (RollupMark, *all_rows()):
            model.objects.all().delete()
        monkeypatch.setattr(tail, "EVENTS_AT_ONCE", at_once)
        monkeypatch.setattr(tail, "PAGES_AT_ONCE", at_once)
        monkeypatch.setattr(tail, "BATCHES_A_WRITE", batches)
        roll_up()
        return {model: [row | {"id": 0} for row in rows] for model, rows in all_rows().items()}

    whole = summed(1000)
    assert sum(row["reads"] for row in whole[SiteHour]) == 15
    assert [distinct.count([row["readers"]]) for row in whole[ArticleSurface]] == [3] * 4
    assert summed(1, batches=4) == summed(3) == whole


def test_a_period_leaves_out_what_came_before_it(morning, eve, roll_up, pass_time):
    roll_up()
    pass_time(2 * DAY)
    assert (totals(eve)["Pages"], totals(eve, period="week")["Pages"]) == ("0", "2")


def test_a_click_counts_in_the_hour_of_its_page(site, roll_up, pass_time):
    [a] = site.stock(1)
    site.page("ann")
    pass_time(2 * HOUR)
    site.send(("ann", a, "read"))
    roll_up()
    _, steps = figures(Period.hours(4, clock.now()), Catalogue(), clock.now())
    assert [(s.click_rate, s.reads) for s in steps if s.readers] == [(1, 0), (None, 1)]


def test_a_step_that_fails_adds_nothing(morning, site, roll_up, monkeypatch):
    site.settle()
    add = adding.add

    def fail_late(model, rows):
        add(model, rows)
        if "surface" in model.KEY:
            raise OSError("The disk is full")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="full"):
        patch.setattr(adding, "add", fail_late)
        tail.step(end_of_log())
    assert not any(all_rows().values())
    roll_up()
    assert all_rows()[SiteHour][0]["pages"] > 0


def test_they_name_no_reader(morning, roll_up):
    roll_up()
    assert all(all_rows().values())
    assert "reader-" not in str(all_rows())


@pytest.mark.slow
def test_no_page_scans_the_log(morning, eve, roll_up):
    if database.engine().dialect.name != "sqlite":
        pytest.skip("PostgreSQL rightly scans a table this small")
    roll_up()
    eve.changes("withdraw", morning)
    asked = []

    def note(connection, cursor, statement, parameters, *rest):
        asked.append((statement, parameters))

    event.listen(database.engine(), "before_cursor_execute", note)
    for path in (
        "",
        "articles/",
        *(f"articles/{number_of(morning)}/{end}" for end in ("", "receipt/")),
    ):
        eve.reads(path)
    event.remove(database.engine(), "before_cursor_execute", note)
    with database.reading() as connection:
        plans = [
            step.detail
            for statement, parameters in asked
            for step in connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", parameters)
        ]
    assert any("log_events" in step for step in plans)
    assert [step for step in plans if step.startswith("SCAN log_")] == []


@pytest.mark.parametrize("count", [0, 1, 60, 5000, 45_000, 200_000])
def test_distinct_ids_are_counted_across_sketches(count):
    hashes = distinct.hashed(pl.int_range(count, eager=True))
    overlapping = [distinct.sketch(hashes[: count * 2 // 3]), distinct.sketch(hashes[count // 3 :])]
    assert distinct.count(overlapping) == pytest.approx(count, rel=0.025)
