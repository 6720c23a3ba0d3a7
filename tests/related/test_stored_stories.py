"""Stories on a running site: what is stored as they merge, and whose word stands."""

import pytest

from newsrec.articles import publishing, story_follows
from newsrec.base import clock
from newsrec.related import article_tail, index_updater
from newsrec.related.index_updater import IndexUpdater
from newsrec.storage import articles
from newsrec_core.time import DAY
from tests.notifications.push.workers import inbox
from tests.related.newsroom import publish_topics, take_turn
from tests.text.events import report
from tests.web.desk.staff import number_of


@pytest.fixture
def publish(site):
    """Publishes pieces by id, such as `flood1` or `flood+dam1`, which says what they report on."""

    def pieces(*ids, days_ago=0, **fields):
        fields["published_at"] = clock.now() - days_ago * DAY
        for id in ids:
            body = report(int.from_bytes(id.encode()), *id.rstrip("0123456789").split("+"))
            publishing.publish([{"id": id, "title": "Report", "body": body, **fields}])

    publish_topics(4)
    return pieces


def stories():
    """Returns the ids in each stored story of the published pieces."""
    found = {}
    for document in articles.collection().find({"title": "Report"}).sort("_id"):
        found.setdefault(articles.facts(document).story, []).append(document["_id"])
    return list(found.values())


def run(updater=None):
    (updater or IndexUpdater()).run(clock.now(), 60)


@pytest.mark.slow
def test_a_merge_after_a_restart_reaches_stored_pieces_and_each_follower_once(site, publish):
    publish("flood1", "dam1", "dam2", days_ago=9)
    run()
    assert stories() == [["dam1", "dam2"], ["flood1"]]
    for path in ("a/stories/flood1", "b/stories/dam2", "c/stories/flood1", "c/stories/dam1"):
        site.http.put(f"/readers/{path}").raise_for_status()
    publish("flood+dam1")
    run()
    assert stories() == [["dam1", "dam2", "flood+dam1", "flood1"]]
    assert [inbox(site, reader) for reader in "abc"] == [[("flood+dam1", [])]] * 3
    site.http.delete("/readers/c/stories/dam2").raise_for_status()
    publish("dam3")
    run()
    assert [len(inbox(site, reader)) for reader in "abc"] == [2, 2, 1]


def test_a_worker_learns_of_the_merges_that_another_made(publish):
    first = IndexUpdater()
    publish("flood1", "flood2", "dam1")
    run(first)
    publish("flood+dam1")
    run()
    publish("dam2")
    run(first)
    assert len(stories()) == 1


@pytest.mark.parametrize("indexed", [5000, 12], ids=["in the index", "too old for the index"])
def test_an_archives_stories_run_across_its_batches(publish, monkeypatch, indexed):
    monkeypatch.setattr(index_updater, "ARTICLES_AT_ONCE", 3)
    monkeypatch.setattr(article_tail, "ALWAYS_RECENT", indexed)
    for n in range(4):
        publish(f"flood{n}", f"theft{n}", days_ago=400 - 5 * n)
    run()
    assert stories() == [[f"{event}{n}" for n in range(4)] for event in ("flood", "theft")]


def test_a_piece_that_came_while_the_index_was_being_rebuilt_finds_its_story(publish, monkeypatch):
    publish("flood1", days_ago=2)
    run()
    monkeypatch.setattr(index_updater, "ARTICLES_AT_ONCE", 13)
    publish("flood2")
    restarted = IndexUpdater()
    restarted.run(clock.now(), seconds=0)
    run(restarted)
    assert stories() == [["flood1", "flood2"]]


def test_a_publishers_story_needs_no_analysis_and_no_common_words(site):
    site.publish("a", story=7, published_at="2020-01-01")
    site.http.put("/readers/a/stories/a").raise_for_status()
    site.publish("b", story="7")
    site.publish("c", story="8")
    assert inbox(site) == [("b", [])]
    assert [site.get("/articles/a")[name] for name in ("story", "kind")] == ["7", "news"]


def test_a_followed_story_may_fill_the_days_budget(site):
    site.publish("first", story="inquiry", published_at="2020-01-01")
    site.http.put("/readers/a/stories/first").raise_for_status()
    site.stock(4, story="inquiry")
    assert len(inbox(site)) == 3


def test_followers_hear_when_a_publishers_story_takes_in_theirs(site, publish):
    publish("flood1", days_ago=5)
    take_turn(site)
    site.http.put("/readers/a/stories/flood1").raise_for_status()
    publish("flood2", story="floods")
    assert inbox(site) == []
    take_turn(site)
    assert inbox(site) == [("flood2", [])]


@pytest.mark.slow
@pytest.mark.parametrize("story", [None, "floods"])
def test_what_an_editor_parted_stays_apart(site, eve, publish, story):
    publish("flood1", "flood2", "flood3", story=story)
    take_turn(site)
    eve.post(f"articles/{number_of('flood1')}/regroup/", bond="story")
    publish("flood1", "flood2", story=story, summary="Sent again")
    take_turn(site)
    assert stories() == [["flood1"], ["flood2", "flood3"]]
    eve.post(f"articles/{number_of('flood1')}/regroup/", bond="story", other="flood3")
    assert len(stories()) == 1
    assert site.get("/articles/flood1")["story"] == story


def test_pieces_of_one_story_count_as_one_follow(site, monkeypatch):
    monkeypatch.setattr(story_follows, "MOST", 2)
    site.stock(4)

    def follow(*ids):
        return [site.http.put(f"/readers/a/stories/{id}").status_code for id in ids]

    assert follow("a000", "a001", "a001", "a002") == [204, 204, 204, 409]
    site.stock(2, story="one")
    assert follow("a002", "a003") == [204, 409]
