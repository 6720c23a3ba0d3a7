"""What the counters and training learn from a layout."""

import pytest

from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.pages import readers
from newsrec.storage import articles, redis
from newsrec.storage.log import one_reader
from newsrec.training.decisions import decision_events, decisions
from newsrec.training.examples import example_of
from newsrec.training.replay.site_dataset import dataset_from_log
from newsrec.training.replay.timeline import Timeline
from newsrec_core.time import MINUTE, SECOND
from tests.pages.home_page import RAIL, TOP, HomePage

MORE = {"name": "more", "list": "recommended", "limit": 4}


@pytest.fixture
def page(site):
    ids = site.stock(20, hours_old=1)
    own = {"name": "own", "list": "recommended", "limit": 2, "candidates": ids[-4:]}
    return HomePage(site, "ann", TOP, MORE, RAIL, own)


def learned():
    """Returns each training example's articles in view, as their id, place and click value."""
    dataset, found = dataset_from_log(), []
    timeline = Timeline(dataset, policy())
    for decision in decisions(dataset, decision_events(dataset), clock.now() + 1):
        if example := example_of(decision, timeline, policy()):
            ids = [dataset.catalogue.articles[n].id for n in decision.page["article"].tolist()]
            places, values = decision.page["position"].tolist(), example.click_values.tolist()
            found.append(list(zip(ids, places, values, strict=True)))
    return found


def test_a_click_is_compared_with_what_was_seen_of_its_module(page, pass_time):
    a, b, c, _unseen = page.ids["more"]
    page.report("impression", *page.ids["top"], a, *page.ids["rail"])
    pass_time(MINUTE)
    page.report("impression", b, position=5)
    page.report("read", c)
    assert learned() == [[(a, 1, 0), (b, 2, 0), (c, 3, 1)]]


def test_other_lists_and_modules_that_were_not_seen_teach_nothing(page):
    page.report("impression", *page.ids["rail"], *page.ids["own"])
    page.report("read", *(page.ids[name][0] for name in ("rail", "own", "top")))
    assert learned() == []


@pytest.mark.parametrize("said", [{}, {"position": 5}, {"request_id": None}])
def test_the_counters_go_by_the_place_in_the_module(site, page, pass_time, said):
    second = page.ids["more"][1]
    page.report("impression", second, position=5)
    pass_time(SECOND)
    page.report("read", second, **said)
    site.settle()
    replayed = Timeline(dataset_from_log(), policy()).snapshot_at(clock.now() + 1)
    for snapshot in (site.state.site_cache.snapshot, replayed):
        counters, number = snapshot.counters.by_article, articles.get(second)["number"]
        assert counters.seen[number].nonzero()[0].tolist() == [2]
        assert counters.clicked[number].nonzero()[0].tolist() == [2]
        assert not counters.served.any()


def test_a_rebuilt_reader_has_used_nothing_up_and_their_download_names_modules(site, page):
    site.settle()
    redis.client().flushall()
    assert len(readers.current(["ann"])[0].served) == 0
    [served] = one_reader.pages_of("ann")
    assert [(item["module"], item["article_id"]) for item in served["items"]] == [
        (name, id) for name, ids in page.ids.items() for id in ids
    ]
