"""What is new in a story since a reader came to it, and following one."""

import pytest

from newsrec.articles import story_follows
from newsrec_core.time import DAY, MINUTE
from tests.related.newsroom import publish_topics, take_turn
from tests.text.prose import prose
from tests.web.app.readers import Reader


@pytest.fixture
def add_piece(site, pass_time):
    """Publishes one more piece of a story that has two: prize0 and prize1."""

    def add(number):
        pass_time(MINUTE)
        site.publish(f"prize{number}", body=prose(50 + number, "arts", event="prize"))
        take_turn(site)
        pass_time(MINUTE)

    publish_topics(published_at=0)
    add(0)
    add(1)
    return add


@pytest.mark.slow
def test_a_reader_who_comes_back_sees_the_pieces_that_appeared_since(ann, add_piece):
    first = ann.read("prize0")
    assert (first.titles("new"), first.titles("others")) == ([], ["prize1"])
    add_piece(2)
    assert ann.open("/history").texts("p[@class='since']") == ["1 new piece on this story"]
    for piece, other in [("prize0", "prize1"), ("prize1", "prize0")]:
        back = ann.read(piece)
        assert (back.titles("new"), back.titles("others")) == (["prize2"], [other])
    assert Reader().read("prize0").titles("new") == []
    ann.read("prize2")
    assert ann.read("prize0").titles("new") == []


@pytest.mark.slow
def test_a_followed_storys_new_pieces_lead_the_front_page_until_it_is_unfollowed(ann, add_piece):
    ann.press(ann.read("prize0"), "Follow story")
    assert ann.read("prize1").texts("button[@aria-pressed='true']") == ["Follow story"]
    assert "Nothing new yet." in ann.open("/following").text
    add_piece(2)
    front, following = ann.open("/"), ann.open("/following")
    assert front.titles("updates") == following.texts("h3") == ["prize2"]
    assert "prize2" not in front.titles()
    assert "Nothing here yet." in ann.press(following, "Unfollow").text
    assert ann.open("/").titles("updates") == []


def test_a_story_reaches_its_follower_months_after_the_piece_they_followed(site, ann, pass_time):
    site.stock(1, hours_old=24 * 90, story="inquiry")
    ann.press(ann.read("a000"), "Follow story")
    pass_time(MINUTE)
    site.stock(1, "b", story="inquiry")
    pass_time(5 * DAY)
    assert ann.open("/").titles("updates") == ["b000"]


def test_a_piece_that_stands_above_for_you_is_not_on_hot_too(site, ann, pass_time):
    site.stock(1, story="inquiry")
    ann.press(ann.read("a000"), "Follow story")
    pass_time(MINUTE)
    site.stock(1, "b", story="inquiry")
    site.stock(1, "c")
    assert (ann.open("/hot").titles(), ann.open("/").titles("updates")) == (["c000"], ["b000"])


def test_a_reader_is_told_when_they_follow_too_many(site, ann, monkeypatch):
    monkeypatch.setattr(story_follows, "MOST", 1)
    site.stock(2)
    ann.press(ann.read("a000"), "Follow story")
    assert "Unfollow one first." in ann.press(ann.read("a001"), "Follow story").text
