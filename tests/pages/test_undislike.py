"""A dislike that is taken back leaves no effect, for its reader or for anyone else."""

import pytest

from newsrec.base import clock
from newsrec.offline.als.confidence import stays
from newsrec.offline.sql_rule import inputs
from newsrec.storage import redis
from newsrec.storage.log import acts, relevances
from newsrec.training.decisions import decision_events, decisions
from newsrec.training.replay.site_dataset import dataset_from_log
from newsrec_core.counters import Counters
from newsrec_core.event import EventType
from newsrec_core.time import MINUTE


@pytest.fixture
def sent(site):
    """Ann took two dislikes back, in events that came first. Bob only read. Cat disliked again."""
    site.stock(3, category="City")
    stories = {
        ("ann", "a000"): ["read", "dislike", "undislike"],
        ("ann", "a001"): ["dislike", "undislike"],
        ("bob", "a000"): ["read"],
        ("cat", "a002"): ["dislike", "undislike", "dislike"],
    }
    start = clock.now() - 10 * MINUTE
    for (reader, article), kinds in stories.items():
        for step, kind in reversed(list(enumerate(kinds))):
            time = start + step * MINUTE
            site.send({"reader_id": reader, "article_id": article, "type": kind, "time": time})


@pytest.mark.parametrize("is_rebuilt", [False, True])
def test_pages_portraits_and_counters_are_as_if_it_had_never_been(site, sent, is_rebuilt):
    if is_rebuilt:
        redis.client().flushall()
    site.settle()
    assert sorted(site.ids("ann")) == ["a001", "a002"]
    assert sorted(site.ids("cat")) == ["a000", "a001"]
    ann, bob = (site.get(f"/readers/{id}")["portrait"]["long_term"] for id in ("ann", "bob"))
    assert ann["categories"] == bob["categories"] != []
    counted = site.state.site_cache.snapshot.counters.by_article.readers
    assert counted[:4, EventType.DISLIKE].tolist() == [1, 0, 0, 1]


def test_replay_and_training_know_only_the_dislike_that_stands(sent):
    dataset = dataset_from_log()
    (replayed := Counters()).add(dataset.signals)
    assert replayed.by_article.readers[:4, EventType.DISLIKE].tolist() == [1, 0, 0, 1]
    made = decisions(dataset, decision_events(dataset), clock.now())
    assert {pair for each in made for pair in each.outcomes.items()} == {(1, 1), (3, -2)}


def test_als_and_the_sql_rule_know_only_the_dislike_that_stands(site, sent):
    readers = ["ann", "bob", "cat"]
    found = stays(acts.reads_and_dislikes(readers), 30).select("reader_id", "article", "disliked")
    assert sorted(found.rows()) == [("ann", 1, False), ("bob", 1, False), ("cat", 3, True)]
    labels = inputs.labels_of(site.state.site_cache.snapshot.catalogue)
    tables = inputs.reader_tables(acts.of_readers(readers), relevances.SCHEMA.to_frame(), labels)
    assert sorted(tables.seen.rows()) == [("ann", 1), ("bob", 1), ("cat", 3)]
    assert sorted(tables.relevances.filter(kind="category")["reader_id"]) == ["ann", "bob"]
