"""A live article is as young as its last update."""

import pytest

from newsrec import engine
from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.base.time import format_time
from newsrec.storage import articles
from newsrec.training.decisions import decision_events
from newsrec.training.replay.site_dataset import dataset_from_log
from newsrec.training.replay.timeline import Timeline
from newsrec_core.event import EventType
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.time import DAY, HOUR, MINUTE
from tests.pages.home_page import RAIL, HomePage


@pytest.fixture
def now(site, monkeypatch):
    """Four old articles and a recent one have a reader each. `blog` was updated with `recent`."""
    now = clock.now()
    monkeypatch.setattr(clock, "now", lambda: now)
    old = {"published_at": format_time(now - 5 * DAY)}
    site.publish("blog", kind="live", updated_at=format_time(now - 6 * HOUR), **old)
    site.publish("corrected", updated_at=format_time(now - HOUR), **old)
    site.publish("ahead", kind="live", updated_at=format_time(now + 300 * DAY), **old)
    site.publish("ended", kind="live", updated_at=format_time(now - 4 * DAY), **old)
    site.publish("recent", published_at=format_time(now - 6 * HOUR - 1))
    reads = [("blog", 4 * DAY), ("corrected", 0), ("ahead", 0), ("ended", 0), ("recent", 0)]
    site.send(
        *(
            {"reader_id": "ann", "article_id": id, "type": "read", "time": now - MINUTE - ago}
            for id, ago in reads
        )
    )
    site.settle()
    return now


def hot_values(snapshot):
    ids = [snapshot.catalogue.articles[number].id for number in snapshot.hot.articles.tolist()]
    return dict(zip(ids, snapshot.hot.values.tolist(), strict=True))


def test_it_is_hot_by_its_update_and_then_cools_as_any_other(site, now, pass_time):
    for hours in (0, 40):
        pass_time(hours * HOUR)
        site.settle()
        values = hot_values(site.state.site_cache.snapshot)
        assert values == pytest.approx(dict.fromkeys(("blog", "recent"), values["recent"]))
        assert [item["id"] for item in site.get("/hot")["items"]] == ["blog", "recent"]
    site.run("job", "portraits")
    assert site.get("/articles/blog")["portrait"]["hot_value"] == pytest.approx(values["blog"])
    pass_time(27 * HOUR)
    site.settle()
    assert hot_values(site.state.site_cache.snapshot) == {}


def test_it_is_fresh_in_lists_age_limits_and_features(site, now):
    assert HomePage(site, "bob", RAIL).ids["rail"] == ["blog", "recent"]
    assert set(site.ids("bob", max_age_hours=7)) == {"blog", "recent"}
    trace = engine.score(Query(Reader("bob"), now), site.state.site_cache.snapshot, policy())
    ages = trace.features[engine.FEATURES.index("hours_old")].round().tolist()
    by_number = dict(zip(trace.candidates.articles.tolist(), ages, strict=True))
    assert [by_number[number] for number in range(1, 6)] == [6, 120, 120, 96, 6]


def test_replay_sees_no_update_before_its_time(site, now):
    timeline = Timeline(dataset_from_log(), policy())
    assert hot_values(timeline.snapshot_at(now - 7 * HOUR)) == {}
    assert list(hot_values(timeline.snapshot_at(now - 5 * HOUR))) == ["blog"]
    online = hot_values(site.state.site_cache.snapshot)
    assert hot_values(timeline.snapshot_at(now)) == pytest.approx(online, rel=1e-3)


def test_a_return_after_an_update_is_one_more_read_by_the_same_reader(site, now, pass_time):
    for _ in range(2):
        site.send(*(("ann", id, "read") for id in ("blog", "corrected", "ahead")))
        pass_time(1)
    site.settle()
    dataset = dataset_from_log()
    replayed = Timeline(dataset, policy()).snapshot_at(clock.now())
    numbers = [articles.get(id)["number"] for id in ("blog", "corrected", "ahead")]
    for snapshot in (site.state.site_cache.snapshot, replayed):
        counters = snapshot.counters.by_article
        assert counters.readers[numbers, EventType.READ].tolist() == [1, 1, 1]
        assert counters.reads_since(now - HOUR)[numbers].tolist() == [1, 1, 1]
    assert len(decision_events(dataset)) == 6
