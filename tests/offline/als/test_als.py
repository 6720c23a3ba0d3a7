import json

import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_matrix

from newsrec.articles import publishing
from newsrec.base.errors import UserError
from newsrec.base.offline_settings import OfflineSettings
from newsrec.offline.als import confidence, store
from newsrec.offline.als.model import Model, Visitors, fit
from newsrec.offline.als.topics import TopicVectors
from newsrec.offline.jobs import ALS
from newsrec.pages import events
from newsrec.storage import articles as stored_articles
from newsrec.storage import reader_lists
from newsrec.storage.log.acts import TIMED_SCHEMA
from newsrec_core.arrays import numbers
from newsrec_core.event import EventType
from tests.support.stores import stores_with

TOPICS = ("sport", "food", "science")
PAGES = [f"{topic}-{number}" for topic in TOPICS for number in range(20)]


def topic_of(name):
    return name.partition("-")[0]


def stays_of(reader, random):
    """Every page is as likely to be opened. Only the stay shows the taste that is in the id."""
    return [
        {
            "reader_id": reader,
            "article_id": page,
            "type": "read",
            "dwell_seconds": random.lognormal(5 if topic_of(page) == topic_of(reader) else 2, 0.5),
        }
        for page in random.choice(PAGES, 18, replace=False).tolist()
    ]


@pytest.fixture
def visitors(site):
    urls = {page: f"https://paper.example/{page.replace('-', '/')}" for page in PAGES}
    publishing.publish(
        [{"id": id, "title": id, "url": url, "category": topic_of(id)} for id, url in urls.items()]
    )
    random = np.random.default_rng(0)
    ids = [f"{topic}-fan{number}" for topic in TOPICS for number in range(100)]
    stays = pl.DataFrame([stay for id in ids for stay in stays_of(id, random)])
    events.load(stays)
    site.settle()
    return dict(stays.group_by("reader_id").agg("article_id").iter_rows())


@pytest.fixture
def exported(site, tmp_path):
    def run(top):
        path = tmp_path / "out.json"
        site.run("export", "recommendations", "--by", "als", "--top", top, "--out", path)
        return {row["reader_id"]: row["article_ids"] for row in json.loads(path.read_text())}

    return run


def suggested(site, reader, limit=5):
    return [item["id"] for item in site.get(f"/readers/{reader}/suggested", limit=limit)["items"]]


@pytest.mark.slow
def test_made_up_visitors_of_one_network_steer_only_their_own_lists(site, visitors, exported):
    site.publish("spam", url="https://paper.example/spam")
    for number in range(60):
        stay = {"reader_id": f"made-up{number}", "type": "read", "dwell_seconds": 600}
        pages = ("spam", *PAGES[number % 10 : number % 10 + 10])
        events.record_from_browser([stay | {"article_id": id} for id in pages], "203.0.113.5")
    site.run("job", "als")
    lists = exported(3)
    assert not any("spam" in lists[id] for id in visitors)
    assert {topic_of(id) for id in lists["made-up59"]} == {"sport"}
    assert not set(lists["made-up59"]) & set(PAGES[9:19])


def test_stays_are_summed_and_then_set_against_the_median():
    read, like = EventType.READ.value, EventType.LIKE.value
    rows = [
        ("ann", 1, read, 0, None, 1),
        ("ann", 1, read, 0, None, 4),  # the same read, with its seconds so far
        ("ann", 1, read, 9000, None, 6),
        ("ann", 2, read, 0, None, 900),
        ("ann", 3, like, 0, None, None),
        ("bob", 3, read, 0, None, None),
    ]
    acts = pl.DataFrame(rows, TIMED_SCHEMA, orient="row")
    readers, matrix = confidence.confidences(confidence.stays(acts, 30), numbers([1, 2, 3]), 20)
    assert readers == ["ann", "bob"]
    np.testing.assert_allclose(matrix.toarray(), [[0.15, 1, 0], [0, 0, 0.45]])


@pytest.mark.slow
def test_picks_follow_a_taste_that_only_dwell_shows(site, visitors, exported):
    with pytest.raises(UserError, match="no model yet"):
        exported(5)
    assert ALS.run().outcome.startswith("300 visitors have a list")
    lists = exported(5)
    fitting = [topic_of(page) == topic_of(id) for id, pages in lists.items() for page in pages]
    assert len(fitting) == 1500
    assert np.mean(fitting) >= 0.8
    assert {id: set(pages) for id, pages in exported(100).items()} == {
        id: set(PAGES) - set(read) for id, read in visitors.items()
    }

    stored = suggested(site, "food-fan0")
    assert {*map(topic_of, stored)} == {"food"}
    site.send(("food-fan0", stored[0], "read"))
    assert suggested(site, "food-fan0", limit=4) == stored[1:]


@pytest.mark.slow
def test_a_new_visitor_is_folded_in_and_has_topics(site, visitors):
    ALS.run()
    assert suggested(site, "science-newcomer") == []
    site.send(*stays_of("science-newcomer", np.random.default_rng(1)))
    assert {*map(topic_of, suggested(site, "science-newcomer"))} == {"science"}
    [best] = site.get("/readers/science-newcomer/topics", limit=1)["items"]
    assert (best["kind"], best["value"]) == ("category", "science")


@pytest.mark.slow
def test_settings_choose_the_pages_and_the_segment(site, visitors, configure, exported):
    for page in ("sport/thank-you", "food/404.html", "food/front"):
        site.publish(page, url=f"https://paper.example/{page}")
        site.send(*((id, page, "read") for id in list(visitors)[: 300 if "front" in page else 30]))
    leads = list(visitors)[::3]
    for id in leads:
        site.profile(id, segment="Leads")
    configure(als_pages="/sport/*,/FOOD/*", als_skipped_popular=1, als_segment="leads")
    ALS.run()
    lists = exported(100)
    assert sorted(lists) == sorted(leads)
    assert {page for pages in lists.values() for page in pages} == set(PAGES[:40])
    assert len(store.latest()[0].articles) == 40


@pytest.mark.slow
def test_opting_out_or_erasure_takes_a_list_away(site, visitors):
    ALS.run()
    site.http.put("/readers/food-fan1/opt-out").raise_for_status()
    site.http.delete("/readers/food-fan99").raise_for_status()
    assert reader_lists.ALS.count() == 298
    assert suggested(site, "food-fan1") == []
    assert stores_with("food-fan99") == set()
    assert ALS.run().outcome.startswith("298 visitors")


def test_glances_do_not_drown_the_long_stays_among_many_tastes():
    random, tastes, pages = np.random.default_rng(0), 6, numbers(range(120))
    rows = [
        (str(visitor), page, 120 if page % tastes == visitor % tastes else 5, False)
        for visitor in range(400)
        for page in random.choice(pages, 20, replace=False).tolist()
    ]
    stays = pl.DataFrame(rows, ("reader_id", "article", "seconds", "disliked"), orient="row")
    model, visitors = fit(stays, pages, OfflineSettings())
    [lists] = model.lists(visitors, pages, 5)
    assert np.mean([picks["article"] % tastes == int(id) % tastes for id, picks in lists]) >= 0.8


@pytest.mark.parametrize("top", [1, 10, 2000])
def test_the_search_finds_what_scoring_every_page_would(top):
    random, pages = np.random.default_rng(0), numbers(range(1500))
    factors = (random.normal(size=(1500, 8)) * random.lognormal(size=(1500, 1)) ** 0.3).astype("f4")
    vectors = random.normal(size=(200, 8)).astype("f4")
    read, showable = random.random((200, 1500)) < 0.2, random.random(1500) < 0.9
    visitors = Visitors([*map(str, range(200))], csr_matrix(read, dtype="f4"), vectors)
    [lists] = Model(pages, factors, 30, 1, 1).lists(visitors, pages[showable], top)
    for (_, picks), vector, own in zip(lists, vectors, read, strict=True):
        scores, allowed = factors @ vector, showable & ~own
        assert allowed[picks["article"]].all()
        expected = np.sort(scores[allowed])[::-1][:top]
        np.testing.assert_allclose(scores[picks["article"]], expected, atol=1e-5)


@pytest.mark.slow
def test_visitors_past_the_sample_are_folded_in(site, visitors, monkeypatch):
    monkeypatch.setattr("newsrec.offline.als.on_site.MOST_VISITORS", 200)
    monkeypatch.setattr("newsrec.offline.als.on_site.FOLDED_AT_ONCE", 40)
    assert ALS.run().outcome.startswith("300 visitors have a list")
    topics = {n: topic_of(a.id) for n, a in stored_articles.catalogue().articles.items()}
    lists = zip(visitors, reader_lists.ALS.load(list(visitors)), strict=True)
    fitting = [topics[n] == topic_of(id) for id, own in lists for n in own["article"][:5].tolist()]
    assert len(fitting) == 1500
    assert np.mean(fitting) >= 0.8


def test_rounding_noise_is_no_interest():
    topics = TopicVectors([("tag", "tram"), ("tag", "cup")], np.eye(2, dtype="f4"))
    assert topics.for_visitor(np.array([3e-15, 0.5], "f4")) == [("tag", "cup", 0.5)]
