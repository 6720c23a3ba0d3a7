"""A list that lacks something says so, and a count agrees with its list."""

import pytest

from newsrec.base import clock
from newsrec.social import accounts
from newsrec.web.app.people import Person
from newsrec_core.time import HOUR, MINUTE
from tests.web.app.readers import Reader

GONE = "This article is no longer available"
HIDDEN = "Some articles here are hidden by your settings."


@pytest.mark.parametrize("path", ["/saved", "/history", "/following"])
def test_a_readers_own_lists_say_what_became_of_an_article(site, ann, pass_time, path):
    site.publish("libel", summary="A libel.")
    site.publish("offer", summary="Half price.", expires_at=clock.now() + HOUR)
    site.publish("hoax", summary="It flew.")
    site.settle()
    for id in ("libel", "offer", "hoax"):
        ann.press(ann.press(ann.read(id), "Save"), "Follow story")
    site.http.delete("/articles/libel")
    site.publish("hoax", retraction="It never did.")
    pass_time(2 * HOUR)
    site.settle()
    ann.open("/sections")  # which has the retraction's note
    page = ann.open(path)
    assert (page.text.count(GONE), page.text.count("Retracted")) == (2, 1)
    assert ("offer" in page.text, page.link("offer"), bool(page.link("hoax"))) == (True, None, True)
    assert not any(words in page.response.text for words in ("libel", "Half price", "It flew"))


def test_a_withdrawn_article_comes_back_to_saved_unless_it_was_removed(site, ann):
    for id in site.stock(2):
        ann.press(ann.read(id), "Save")
    site.http.delete("/articles/a000")
    site.settle()
    assert ann.press(ann.open("/saved"), "Remove").titles() == ["a001"]
    site.http.delete("/articles/a001")
    site.settle()
    assert ann.open("/saved").titles() == [GONE]
    site.publish("a000")
    site.publish("a001")
    site.settle()
    assert ann.open("/saved").titles() == ["a001"]


def test_no_page_says_there_is_nothing_new_when_the_reader_turned_it_off(site, ann, pass_time):
    site.stock(1, story="inquiry", category="City")
    ann.press(ann.read("a000"), "Follow story")
    pass_time(MINUTE)
    site.stock(1, "b", story="inquiry", category="Sport", author="Mia Holm", publisher="Wire")
    ann.choose("off:publisher:wire")
    for path in ("/following", "/person/author:mia holm", "/sections/sport", "/", "/hot"):
        text = ann.open(path).text
        assert (HIDDEN in text, "othing" in text) == (True, False), path
    ann.choose("normal:publisher:wire")
    assert HIDDEN not in ann.open("/following").text


def test_following_tells_of_followed_bylines_truly(site, ann):
    site.stock(1, category="Sport", author="Mia Holm")
    ann.press(ann.open("/person/author:mia holm"), "Follow")
    ann.choose("off:category:sport")
    assert HIDDEN in ann.open("/following").text
    ann.read("a000")
    assert ann.open("/following").texts("p[@class='empty']") == ["Nothing new yet."]


@pytest.mark.parametrize(("relation", "in_public"), [("blocks", 0), ("mutes", 1)])
def test_the_count_of_followers_leaves_out_those_whom_its_list_does(site, ann, relation, in_public):
    ann.open("/")
    site.http.put(f"/readers/bob/follows/{ann.id}").raise_for_status()
    url = Person.of(accounts.find(ann.id)).url
    assert "1 follower" in ann.open(url).text
    site.http.put(f"/readers/{ann.id}/{relation}/bob").raise_for_status()
    assert "Nobody is on this list." in ann.open("/people/followers").text
    assert "0 followers" in ann.open(url).text
    assert f"{in_public} follower" in Reader().open(url).text
    assert site.page(ann.id, "social")["followers"] == 0
