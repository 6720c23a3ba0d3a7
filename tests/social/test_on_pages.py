"""What friends liked, on pages, in the context route and in training."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from newsrec import engine
from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.training.replay.site_dataset import dataset_from_log
from newsrec.training.replay.timeline import Timeline
from newsrec_core.time import DAY, HOUR
from tests.social.people import follow, relate, set_up, unfollow


def by_friends(site, reader="a", **options):
    items = site.page(reader, peek=True, **options)["items"]
    assert all((item["source"] == "friends") == bool(item["context"]) for item in items)
    return {item["id"]: item["context"] for item in items if item["context"]}


def engaged(site, **subject):
    items = site.page("a", "social-context", **subject)["items"]
    return {item["id"]: item["article_ids"] for item in items}


@pytest.fixture
def liked(site):
    """An old article that only a friend's like could bring to a page."""
    site.stock(40)
    [old] = site.stock(1, "old", hours_old=200, category="City", tags=["Tram"])
    follow(site, "a>b")
    site.send(("b", old, "like"))
    site.settle()
    return old


def test_a_friends_like_is_recalled_ranked_first_and_given_as_the_reason(site, liked):
    first = site.page("a")["items"][0]
    assert (first["id"], first["context"]) == (liked, ["b"])
    assert first["reason"] == "Liked by people you follow"
    assert by_friends(site, "stranger") == {}


def test_shares_show_and_reads_collections_and_unliked_articles_never_do(site):
    ids = site.stock(4, category="City")
    follow(site, "a>b")
    kinds = ("share", "read", "collect", "like")
    site.send(*(("b", id, kind) for id, kind in zip(ids, kinds, strict=True)))
    site.settle()
    site.send(("b", ids[3], "unlike"))
    site.settle()
    assert (by_friends(site), engaged(site, topic="city")) == ({ids[0]: ["b"]}, {"b": [ids[0]]})


@pytest.mark.parametrize(
    "hide",
    [
        lambda site: set_up(site, "b", shares_activity=False),
        lambda site: relate(site, "blocks", "b>a"),
        lambda site: relate(site, "blocks", "a>b"),
        lambda site: relate(site, "mutes", "a>b"),
        lambda site: unfollow(site, "a>b"),
    ],
)
def test_privacy_a_block_and_a_mute_act_at_once_even_on_a_repeated_page(site, liked, hide):
    def repeated():
        answer = site.http.get("/readers/a/recommended", headers={"Idempotency-Key": "k"})
        return {item["source"] for item in answer.json()["items"]}

    assert engaged(site, article=liked) == engaged(site, topic="TRAM") == {"b": [liked]}
    assert "friends" in repeated() & repeated()
    hide(site)
    assert engaged(site, article=liked) == engaged(site, topic="city") == {}
    assert "friends" not in repeated()


def test_the_context_route_needs_one_subject_that_exists(site):
    asked = [{}, {"article": "x", "topic": "y"}, {"article": "x"}]
    answers = [site.http.get("/readers/a/social-context", params=each) for each in asked]
    assert [answer.status_code for answer in answers] == [400, 400, 404]


def test_a_followed_author_comes_up_and_a_muted_byline_goes_from_every_list(site):
    [other, *_] = site.stock(30)
    [hers] = site.stock(1, "hers", hours_old=5, author="Ann Lee and Bo Chen", publisher="Echo")
    follow(site, "a>author:bo chen")
    sources = {item["id"]: item["source"] for item in site.page("a", peek=True)["items"]}
    assert sources[hers] == "followed"

    def lists():
        related = site.get(f"/articles/{other}/related", reader_id="a", limit=50)["items"]
        pages = (site.ids("a", name, peek=True, limit=50) for name in ("recommended", "hot"))
        return [hers in each for each in (*pages, [item["id"] for item in related])]

    for bar in ("mutes a>author:Ann Lee", "blocks a>publisher:ECHO"):
        relate(site, *bar.split(" ", 1))
        site.profile("a", age=30)
        assert lists() == [False] * 3
        relate(site, *bar.split(" ", 1), method="DELETE")
        assert lists() == [True] * 3


def test_a_page_asks_sql_nothing_about_a_reader_who_follows_nobody(site, liked):
    unfollow(site, "a>b")
    site.state.key_cache.refresh()
    site.page("a")
    with CaptureQueriesContext(connection) as queries:
        assert len(site.ids("a")) == 10
    assert queries.captured_queries == []


def test_training_sees_the_circle_that_the_page_saw_and_nothing_later(site, liked, pass_time):
    before = clock.now() - HOUR
    pass_time(HOUR)
    site.send(("a", "a000", "read"))
    during = clock.now()
    pass_time(HOUR)
    unfollow(site, "a>b")
    timeline = Timeline(dataset_from_log(), policy())
    circles = [timeline.reader_at("a", time).circle for time in (before, during, during + DAY)]
    assert [list(circle.friends.values()) for circle in circles] == [[], [["b"]], []]
    trace = engine.score(timeline.query_at(1, during), timeline.snapshot_at(during), policy())
    assert trace.features[engine.FEATURES.index("friends")].sum() == 1
