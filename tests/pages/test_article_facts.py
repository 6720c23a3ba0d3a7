import pytest

from newsrec.pages import article_facts, stream
from newsrec.storage import articles
from newsrec_core.arrays import numbers
from newsrec_core.event import EventType, context_code
from tests.support.outages import mongodb_down


def test_the_counters_learn_each_read_articles_category(site):
    site.publish("match", category="Sport")
    site.publish("note")
    site.send(("ann", "match", "read"), ("ann", "note", "read"), ("ann", "unpublished", "read"))
    site.settle()
    learned = site.state.site_cache.snapshot.counters.factors.categories
    assert learned.nonzero()[0].tolist() == [number := articles.get("match")["number"]]
    assert learned[number] == context_code("sport")


def test_the_stream_counts_reads_while_mongodb_is_down(site, tmp_path):
    site.publish("match", category="Sport")
    number = articles.get("match")["number"]
    site.send(("ann", "match", "read"))
    with mongodb_down(tmp_path):
        stream.settle()
    counters = site.state.site_cache.refreshed().snapshot.counters
    assert counters.by_article.readers[number, EventType.READ] == 1
    assert not counters.factors.categories.any()


@pytest.mark.parametrize("many", [1, 100])
def test_a_change_is_seen_at_the_next_refresh(site, monkeypatch, many):
    monkeypatch.setattr(article_facts, "MANY", many)
    site.publish("match", category="Sport")
    match = articles.get("match")["number"]
    both, facts = numbers([match, match + 1]), article_facts.ArticleFacts()
    assert not len(facts.refresh(otherwise=both))
    assert facts.of(both)["category"].tolist() == [context_code("sport"), 0]

    site.publish("match", category="Cup", access="paywall")
    site.publish("advert", category="Cars", kind="sponsored")
    assert facts.refresh(otherwise=both).tolist() == [match + 1]
    assert facts.of(both)["category"].tolist() == [context_code("cup"), context_code("cars")]
    assert facts.are_paywalled(both).tolist() == [True, False]


def test_what_was_looked_up_is_still_known_while_mongodb_is_down(site, tmp_path):
    site.publish("match", category="Sport")
    match, facts = numbers([articles.get("match")["number"]]), article_facts.ArticleFacts()
    facts.refresh(otherwise=match)
    facts.of(match)
    with mongodb_down(tmp_path):
        assert facts.refresh(otherwise=match) is match
        assert facts.of(match)["category"].tolist() == [context_code("sport")]
