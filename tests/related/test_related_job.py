import numpy as np
import pytest

from newsrec import celery
from newsrec.articles import publishing as actions
from newsrec.base import clock
from newsrec.imports.from_files import bring_to_pages
from newsrec.related import article_tail, index_updater
from newsrec.related import turns as job
from newsrec.related.index_updater import IndexUpdater
from newsrec.related.reader_numbers import ReaderNumbers
from newsrec.scheduling.queues import LIVE
from newsrec.storage import articles, redis, related_lists
from newsrec_core.time import DAY
from tests.related.newsroom import publish_topics, related, take_turn, topics_of
from tests.text.prose import prose


def stored(id: str) -> list[str]:
    numbers = related_lists.load(articles.get(id)["number"]).tolist()
    ids = {each["number"]: each["_id"] for each in articles.by_number(numbers)}
    return [ids[number] for number in numbers]


@pytest.fixture
def co_read(site):
    """Two readers relate `a` and `z`, which would otherwise come last in its list."""
    for day, id in enumerate("zabc", 1):
        site.publish(id, published_at=clock.now() - (9 - day) * DAY)
    site.send(*((reader, id, "read") for reader in ("ann", "bob") for id in "az"))
    take_turn(site)
    assert stored("a") == ["z", "c", "b"]


def test_beat_gives_the_live_worker_a_turn_every_ten_seconds():
    entry = celery.app.conf.beat_schedule["newsrec.tasks.refresh_related"]
    assert (entry["schedule"].total_seconds(), entry["options"]["queue"]) == (10, LIVE)


def test_a_new_article_has_a_list_and_is_in_others_after_one_turn(site):
    publish_topics()
    take_turn(site)
    site.publish("arts9", body=prose(99, "arts"))
    assert take_turn(site).startswith("1 article analysed")
    assert topics_of(stored("arts9")[:8]) == {"arts"}
    assert "arts9" in stored("arts0")[:8]


def test_only_lists_that_changed_are_written(site, co_read):
    assert take_turn(site) == "0 articles analysed and 0 lists changed"
    site.send(*((reader, id, "read") for reader in ("cat", "dan") for id in "bz"))
    take_turn(site)
    site.send(("eve", "c", "read"))
    assert take_turn(site) == "0 articles analysed and 0 lists changed"
    assert stored("b")[0] == "z"


def test_an_erased_reader_stops_counting(site, co_read):
    site.http.delete("/readers/bob").raise_for_status()
    take_turn(site)
    assert stored("a") == ["c", "b", "z"]


def test_merged_readers_count_as_one_with_the_reads_of_both(site, co_read):
    site.http.post("/readers/cat/merge", json={"from": "bob"}).raise_for_status()
    take_turn(site)
    assert stored("a")[0] == "z"
    site.http.post("/readers/ann/merge", json={"from": "cat"}).raise_for_status()
    take_turn(site)
    assert stored("a") == ["c", "b", "z"]


def test_lists_come_back_after_redis_is_emptied(site, co_read):
    redis.client().flushall()
    assert take_turn(site) == "0 articles analysed and 4 lists changed"
    assert stored("a") == ["z", "c", "b"]


def test_old_reads_and_articles_expire(site, co_read, monkeypatch):
    kept = IndexUpdater()
    kept.run(clock.now(), 60)
    kept.run(clock.now() + 31 * DAY, 60)
    assert stored("a") == ["c", "b", "z"]
    monkeypatch.setattr(article_tail, "ALWAYS_RECENT", 2)
    kept.run(clock.now() + 31 * DAY, 60)
    assert (stored("a"), stored("b")) == ([], ["c"])


def test_an_article_too_old_for_the_index_is_related_by_its_neighbours(site, monkeypatch):
    monkeypatch.setattr(article_tail, "ALWAYS_RECENT", 2)
    publish_topics()
    site.publish("archived", body=prose(99, "money"), published_at="2001-01-01")
    take_turn(site)
    assert stored("archived") == []
    assert topics_of(related(site, "archived", limit=8)) == {"money"}


def test_a_turn_stops_when_its_time_is_up_and_the_next_carries_on(site, monkeypatch):
    monkeypatch.setattr(index_updater, "ARTICLES_AT_ONCE", 5)
    publish_topics()
    kept = IndexUpdater()
    outcomes = [kept.run(clock.now(), seconds=0) for _ in range(20)]
    assert outcomes[0] == "5 articles analysed and 0 lists changed, with more to do"
    assert outcomes[-1] == "0 articles analysed and 0 lists changed"
    assert topics_of(stored("sport0")[:7]) == {"sport"}


def test_a_step_grows_with_the_index_up_to_its_bound(site, monkeypatch):
    monkeypatch.setattr(index_updater, "ARTICLES_AT_ONCE", 3)
    monkeypatch.setattr(index_updater, "SHARE_AT_ONCE", 1)
    monkeypatch.setattr(index_updater, "MOST_AT_ONCE", 7)
    publish_topics()
    kept = IndexUpdater()
    analysed = [int(kept.run(clock.now(), seconds=0).split()[0]) for _ in range(4)]
    assert analysed == [3, 6, 7, 7]  # a turn indexes first: 3, then 6, 12 and 19 articles


def test_an_import_leaves_lists_in_place_unless_it_brought_many_events(site, monkeypatch):
    publish_topics()
    bring_to_pages()
    assert topics_of(stored("money0")[:7]) == {"money"}
    monkeypatch.setattr(job, "LARGE_IMPORT_EVENTS", 2)
    site.send(("ann", "arts0", "read"), ("bob", "arts0", "read"))
    bring_to_pages()
    assert related_lists.progress().sequence == 0


def test_missing_keywords_and_categories_are_filled_in_and_given_ones_kept(site):
    publish_topics()
    actions.publish([{"id": f"arts{n}", "category": "Culture"} for n in range(1, 7)])
    actions.publish([{"id": "arts7", "category": "Opinion", "keywords": ["given"]}])
    site.send(("ann", "arts0", "read"))
    take_turn(site)
    cards = {card["id"]: card["category"] for card in site.page("bob", limit=50)["items"]}
    assert [cards[id] for id in ("arts0", "arts7", "sport0")] == ["Culture", "Opinion", None]
    assert "arts0" in site.ids("cat", category="culture")
    assert articles.facts(articles.get("arts7")).keywords == ("given",)
    interests = site.http.get("/readers/ann").json()["portrait"]["recent"]["keywords"]
    assert any(each["value"].startswith("arts") for each in interests)


def test_the_first_article_behind_a_paywall_loses_the_notices_keywords_to_the_second(site):
    publish_topics()
    for id, title in (("otters", "Otters return"), ("mayor", "Mayor resigns")):
        site.publish(id, title=title, body="Subscribers unlock crosswords, podcasts and archives.")
        take_turn(site)
    assert set(articles.get("otters")["analysis"]["keywords"]) == {"Otters", "return"}


def test_the_number_of_a_reader_who_has_expired_is_given_out_again():
    numbers = ReaderNumbers()
    assert numbers.of(np.array([70, 50, 70], np.uint64)).tolist() == [1, 0, 1]
    numbers.keep_only(np.array([1]))
    assert numbers.of(np.array([60, 70, 80], np.uint64)).tolist() == [0, 1, 2]
