from newsrec.pages import stream
from newsrec.storage import articles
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
