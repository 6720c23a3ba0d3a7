"""A sponsored article trains nothing: two sites that differ only by its events are alike."""

from random import Random
from unittest import mock

import numpy as np
import pytest
from pymongo.errors import AutoReconnect

from newsrec.articles import publishing
from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.models import Endorsement
from newsrec.offline.als import on_site as als
from newsrec.offline.sql_rule import on_site as sql_rule
from newsrec.offline.sql_rule.rule import SqlRule
from newsrec.pages import groups, recount, stream
from newsrec.pages.batch_site import OfflineSite
from newsrec.storage import articles, related_lists, results
from newsrec.training.decisions import decision_events, decisions
from newsrec.training.examples import example_of
from newsrec.training.replay.site_dataset import dataset_from_log
from newsrec.training.replay.timeline import Timeline
from newsrec.trends.jobs import TRENDS
from newsrec_core.article_counters import CLICKS, READS, SERVINGS
from newsrec_core.event import EventType
from newsrec_core.time import DAY, HOUR, MINUTE, SECOND
from tests.pages.home_page import HomePage
from tests.related.newsroom import take_turn
from tests.support.fixtures import Site

READERS = [f"r{number}" for number in range(12)]
NEWS = [f"a{number:02}" for number in range(16)]


def event(reader, article, kind, time, **more):
    return {"reader_id": reader, "article_id": article, "type": kind, "time": time, **more}


def usual_events(now):
    dice = Random(0)
    for place, reader in enumerate(READERS):
        for visit, time in enumerate((now - 2 * DAY, now - 3 * HOUR, now - 20 * MINUTE)):
            seen, time = dice.sample(NEWS, 4), time + place * MINUTE
            yield from (event(reader, id, "impression", time) for id in seen)
            yield event(reader, seen[0], "read", time + 20 * SECOND, dwell_seconds=10 + place)
            yield event(reader, seen[1], "like" if visit else "read", time + 40 * SECOND)


def advert_events(now):
    """They come amid each reader's others, and one reader's would fill a history."""
    for place, reader in enumerate([*READERS, *(f"fan{number}" for number in range(20))]):
        time = now - 20 * MINUTE + place % 12 * MINUTE
        yield event(reader, "advert", "impression", time)
        yield event(reader, "advert", "read", time + 10 * SECOND, dwell_seconds=300, position=1)
        yield event(reader, "advert", "dislike" if place == 3 else "like", time + 50 * SECOND)
    yield from (event("r0", "advert", "read", now - MINUTE + each) for each in range(30))


def publish(ids, now, **fields):
    rows = [
        {"id": id, "title": id, "published_at": now - 60 * HOUR + place * MINUTE}
        | {"category": ("food", "sport", "arts")[place % 3], "publisher": f"p{place % 2}", **fields}
        for place, id in enumerate(ids)
    ]
    publishing.publish(rows)


def run_jobs(site):
    site.settle()
    groups.build(clock.now())
    assert TRENDS.run().status == "done"
    take_turn(site)
    site.settle()


def all_that_is_learned(site, now):
    dataset = dataset_from_log()
    timeline, offline = Timeline(dataset, policy()), OfflineSite.as_of(now)
    chosen = decisions(dataset, decision_events(dataset), now)
    examples = [each for d in chosen if (each := example_of(d, timeline, policy()))]
    [picks] = sql_rule.picks(SqlRule.read(), offline, READERS, 5)
    counters = site.state.site_cache.snapshot.counters
    arrays = counters.to_arrays()
    return {
        "pages": [site.page(reader, peek=True)["items"] for reader in (*READERS, "fan0", "new")],
        "hot": site.get("/hot")["items"],
        "interests": [site.get(f"/readers/{reader}")["portrait"] for reader in READERS],
        "groups": {name: best.tolist() for name, best in results.groups().items()},
        "trends": site.get("/trends")["items"],
        "related": [related_lists.load(number).tolist() for number in range(1, len(NEWS) + 1)],
        "likes": sorted(Endorsement.objects.values_list("reader_id", "article")),
        "rule": picks.rows(),
        "stays": sorted(als._stays_of(READERS).rows()),
        "training": [(e.features.tolist(), e.click_values.tolist()) for e in examples],
        **{name: arrays[name][:18].tolist() for name in (*counters.factors._fields, "readers")},
        "audiences": counters.audiences.means[:18].tolist(),
        "recent reads": sorted(arrays["list_entries"].tolist()),
    }


@pytest.mark.slow
@pytest.mark.parametrize("at_first", ["sponsored", "news", "unknown"])
def test_its_events_change_nothing_else(site, empty_stores, configure, monkeypatch, at_first):
    now = clock.now()
    monkeypatch.setattr(clock, "now", lambda: now)
    monkeypatch.setattr(recount, "EVENTS_AT_ONCE", 150)
    configure(fresh_share=0, remembered_reads=20)

    def learned(more_events):
        empty_stores()
        fresh = Site()
        publish(NEWS, now)
        if at_first != "unknown":
            publish(["advert"], now, kind=at_first)
        for reader in READERS:
            fresh.profile(reader, gender="female")
        fresh.send(*sorted([*usual_events(now), *more_events], key=lambda each: each["time"]))
        run_jobs(fresh)
        publish(["advert"], now, kind="sponsored")
        run_jobs(fresh)
        return all_that_is_learned(fresh, now)

    without = learned([])
    assert all(value for name, value in without.items() if name != "trends")
    for name, value in learned(advert_events(now)).items():
        assert value == without[name], name


def test_its_events_are_reported_and_its_reader_is_not_shown_it_again(site, eve):
    site.stock(1, "advert", kind="sponsored")
    adverts = {"name": "adverts", "list": "latest", "kind": "sponsored"}
    HomePage(site, "ann", adverts).report("read", "advert000")
    site.settle()
    portrait = site.get("/articles/advert000")["portrait"]
    assert (portrait["reads"], portrait["hot_value"]) == (1, 0)
    assert "never hot" in eve.reads(f"articles/{articles.get('advert000')['number']}/")
    counts = site.state.site_cache.snapshot.counters.by_article.unweighted
    assert (
        counts[articles.get("advert000")["number"], [SERVINGS, CLICKS, READS]].tolist() == [1] * 3
    )
    assert [HomePage(site, id, adverts).ids["adverts"] for id in ("ann", "bob")] == [
        [],
        ["advert000"],
    ]


def test_only_a_change_to_a_counted_article_is_recounted_and_live_events_go_on(site, monkeypatch):
    monkeypatch.setattr(recount, "EVENTS_AT_ONCE", 2)
    a, b = site.stock(2)
    site.send(*((f"r{number}", a, "read") for number in range(5)))
    site.settle()

    def readers():
        counted = site.state.site_cache.refreshed().snapshot.counters.by_article.readers
        return np.array(counted)[1:3, EventType.READ].tolist()

    running = stream.StreamProcessor()
    site.publish("advert", kind="sponsored")
    assert not running.step()
    site.publish(a, kind="sponsored")
    site.send(("ann", b, "read"))
    assert (running.step(), readers()) == (True, [5, 1])
    site.publish("another", kind="sponsored")
    site.send(("bob", b, "read"))
    running.step()
    site.send(("cat", b, "read"))
    with mock.patch.object(articles, "sponsored", side_effect=AutoReconnect):
        running.step()
    assert readers() == [5, 3]
    for _ in range(2):  # which ends it, unless the new advert or MongoDB made it start again
        running.step()
    assert readers() == [0, 3]
    site.publish(a, kind="news")
    site.settle()
    assert readers() == [5, 3]
