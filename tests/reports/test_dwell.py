"""A read counts once, with its total, however often it is reported."""

from importlib import import_module
from pathlib import Path

import polars as pl
import pytest
from django.apps import apps

from newsrec import migrations
from newsrec.base import clock
from newsrec.models.rollups import RollupMark, SiteHour
from newsrec.reports import tail
from newsrec.reports.reads import reads_in
from newsrec.storage.log.acts import TIMED_SCHEMA
from newsrec_core.event import EventType
from newsrec_core.time import HOUR, MINUTE, SECOND
from tests.experiments.running import arms, by_arm, start
from tests.experiments.test_receivers import HELD
from tests.reports.test_rollups import totals


@pytest.mark.parametrize(
    ("events", "seconds"),
    [
        pytest.param([(0, None, None), (0, None, 10), (0, None, 53)], [53], id="the app"),
        pytest.param([(0, None, None), (10, None, 10), (300, None, 53)], [53], id="as it goes"),
        pytest.param([(10, "p", 10), (300, "p", 53)], [53], id="one click"),
        pytest.param([(10, None, 10), (30, None, 30), (54, None, 53)], [53], id="a heartbeat"),
        pytest.param([(0, None, 10), (1, None, 53)], [53], id="in a burst"),
        pytest.param([(0, None, 20), (20, None, 30), (90, None, 5)], [20, 30, 5], id="hits"),
        pytest.param([(0, "p", None), (5, "p", 5), (60, "q", 9)], [5, 9], id="two clicks"),
        pytest.param([(0, "p", 40), (9000, "p", 20)], [40, 20], id="two visits"),
        pytest.param(
            [(0, None, None), (0, None, 40), (99, None, None), (99, None, 20), (500, None, None)],
            [40, 20, None],
            id="three openings",
        ),
    ],
)
def test_repeats_are_told_from_further_reads(events, seconds):
    rows = [
        (reader, 1, EventType.READ.value, at * SECOND, page, dwell)
        for at, page, dwell in reversed(events)
        for reader in ("ann", "bob")
    ]
    reads = reads_in(pl.DataFrame(rows, TIMED_SCHEMA, orient="row")).sort("reader_id", "time")
    assert reads["dwell_seconds"].to_list() == seconds * 2


def read(site, reader, article, *so_far, ago=0):
    event = {"reader_id": reader, "article_id": article, "type": "read", "time": clock.now() - ago}
    site.send(*(event | {"id": f"{reader}-{n}", "dwell_seconds": n} for n in (None, *so_far)))


def upgrade():
    """Leaves sums that are too high, and migrates them."""
    [migration] = Path(migrations.__file__).parent.glob("*_dwell_totals.py")
    SiteHour.objects.update(dwells=7, dwell_seconds=7000)
    RollupMark.objects.update(dwells=0)
    import_module(f"newsrec.migrations.{migration.stem}").count_dwell_again(apps, None)


@pytest.mark.slow
@pytest.mark.parametrize("at_once", [1, 1000])
def test_the_overview_averages_the_totals_of_reads(site, eve, roll_up, monkeypatch, at_once):
    monkeypatch.setattr(tail, "EVENTS_AT_ONCE", at_once)
    [article] = site.stock(1)
    read(site, "ann", article, 60, 120, 90, 140, ago=2 * HOUR)
    read(site, "bob", article, 9, ago=MINUTE)
    read(site, "cy", article, 10)
    roll_up()
    assert (totals(eve)["Dwell"], totals(eve)["Reads"]) == ("53 s", "3")

    upgrade()
    roll_up()
    assert (totals(eve)["Dwell"], totals(eve)["Reads"]) == ("53 s", "3")


@pytest.mark.parametrize("unit", ["reader", "article"])
def test_an_experiments_time_spent_has_each_reads_total(site, unit):
    [article] = site.stock(1)
    start(site, unit=unit, arms=arms() if unit == "reader" else HELD)
    site.page("ann")
    read(site, "ann", article, 10, 30, 53)

    assert time_spent(site) == [53]


def test_a_running_experiment_is_measured_again_after_the_upgrade(site, monkeypatch):
    [article] = site.stock(1)
    start(site)
    site.page("ann")
    read(site, "ann", article, 10, 30, 53)
    with monkeypatch.context() as released:
        released.setattr("newsrec.experiments.units.readers.timed_reads_in", lambda events: events)
        assert time_spent(site) == [93]

    upgrade()

    assert time_spent(site) == [53]


def time_spent(site):
    return [value for arm in by_arm(site).values() if (value := arm["time_spent"]["value"])]
