"""The aim on a running site: the setting, an arm's own, and what the stream counts for it."""

import pytest

from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.models import Tuning
from newsrec.pages import events
from newsrec.training.replay.site_dataset import dataset_from_log
from newsrec.training.replay.timeline import Timeline
from newsrec_core.time import MINUTE
from tests.experiments.running import arms, placed, start


@pytest.fixture
def short_and_long(site):
    site.stock(2, hours_old=24)
    reads = [("a001", 280), ("a000", 50)] * 24 + [("a000", 50)] * 6
    site.send(
        *(
            {"reader_id": f"earlier{n}", "article_id": id, "type": "read", "dwell_seconds": seconds}
            for n, (id, seconds) in enumerate(reads)
        )
    )
    site.settle()


def test_an_arm_can_have_another_aim(site, short_and_long):
    start(site, arms=arms(new={"settings": {"aim": "time"}}), goal="time_spent")
    readers = placed(20)
    assert site.ids(min(readers["control"])) == ["a000", "a001"]
    assert site.ids(min(readers["new"])) == ["a001", "a000"]


def test_the_aim_is_chosen_on_the_desk_and_reaches_layouts(site, short_and_long, ada):
    ada.post("settings/", aim="time")
    site.settle()
    assert Tuning.objects.get().text == "time"
    modules = [{"name": "top", "list": "recommended"}]
    [top] = site.http.post("/readers/ann/layout", json={"modules": modules}).json()["modules"]
    assert [item["id"] for item in top["items"]] == ["a001", "a000"]


def test_an_unknown_aim_is_refused_with_the_known_ones(site):
    answer = site.http.put("/experiments/x", json={"arms": arms(new={"settings": {"aim": "ads"}})})
    assert answer.status_code == 400
    assert "engagement, clicks, time or subscriptions" in answer.text


def test_the_stream_counts_what_a_replay_does_though_browsers_weigh_less(site, pass_time):
    site.stock(2, "free", hours_old=1)
    site.stock(1, "paid", hours_old=1, access="paywall")
    steps = [("free000", "read"), ("free001", "read"), ("paid000", "paywall"), (None, "subscribe")]
    for stop, (article, kind) in enumerate(steps):
        for reader in range(6 - stop):
            event = {"reader_id": f"r{reader}", "article_id": article, "type": kind}
            more = {"dwell_seconds": 20 + 30 * reader} if kind == "read" else {}
            events.record_from_browser([event | more], "203.0.113.7")
        site.settle()
        pass_time(MINUTE)
    live = site.state.site_cache.snapshot.counters
    replayed = Timeline(dataset_from_log(), policy()).snapshot_at(clock.now()).counters
    assert live.funnel.sales[:4].sum(axis=0) == pytest.approx(
        [2 - 1 / 32 + 2 - 1 / 16, 1.875, 1.75]
    )
    for name in ("openings", "moves", "unfollowed"):
        assert getattr(live.funnel, name) == pytest.approx(getattr(replayed.funnel, name))
    times = live.reading_times.article_times[:4]
    assert times == pytest.approx(replayed.reading_times.article_times[:4])
    assert times[1:3, 0].all()


def test_a_subscriber_who_lapses_is_in_the_funnel_again(site, pass_time):
    site.stock(3, "paid", hours_old=1, access="paywall")

    def then(*acts):
        for article, kind in acts:
            pass_time(MINUTE)
            site.send({"reader_id": "ann", "article_id": article, "type": kind})
            site.settle()

    then(("paid000", "read"), (None, "subscribe"), ("paid001", "read"))
    site.profile("ann", subscriber=False)
    then(("paid002", "read"), (None, "subscribe"))
    sales = site.state.site_cache.snapshot.counters.funnel.sales
    assert sales[1:4].tolist() == [[0, 1, 1], [0, 0, 0], [0, 1, 1]]
