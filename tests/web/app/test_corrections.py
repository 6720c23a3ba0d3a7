"""Whoever read the earlier version is told of a correction or a retraction, once."""

import pytest

from newsrec.storage import redis
from newsrec_core.time import DAY, MINUTE
from tests.web.app.readers import Reader


@pytest.fixture
def amend(site, ann, pass_time):
    """Changes the article "tram", which Ann has read."""

    def change(**fields):
        pass_time(MINUTE)
        site.publish("tram", **fields)
        site.settle()
        pass_time(MINUTE)

    change(body="It cost nine million.")
    ann.read("tram")
    return change


def test_only_those_who_read_the_earlier_version_are_told_and_only_once(ann, amend):
    served_only, latecomer = Reader(), Reader()
    served_only.open("/")
    amend(body="It cost six million.", correction="Six, not nine.")
    assert "Six, not nine." in latecomer.read("tram").text
    assert ann.open("/").alerts == ["tram", "Correction Six, not nine."]
    assert [reader.open("/").alerts for reader in (ann, served_only, latecomer)] == [[], [], []]
    assert Reader().open("/").texts("span[@class='flag']") == ["Corrected"]


def test_an_edit_or_the_same_note_again_tells_no_one_but_a_new_note_does(ann, amend):
    amend(body="It cost nine million crowns.")
    assert ann.open("/").alerts == []
    amend(correction="First.")
    ann.open("/")
    amend(correction="First.", summary="Trams.")
    assert ann.open("/").alerts == []
    amend(correction="Second.")
    assert ann.open("/saved").alerts == ["tram", "Correction Second."]


def test_a_notice_waits_for_a_page_that_shows_it_however_long_that_takes(ann, amend, pass_time):
    amend(correction="Six, not nine.")
    ann.open("/?part")
    pass_time(90 * DAY)
    redis.client().flushall()
    assert ann.open("/").alerts == ["tram", "Correction Six, not nine."]


def test_a_notice_is_not_repeated_after_signing_up_or_on_another_device(ann, amend):
    amend(correction="Six, not nine.")
    assert ann.open("/").alerts
    assert (ann.sign_up().alerts, Reader().sign_in().alerts) == ([], [])


def test_a_retracted_article_leaves_the_lists_and_its_page_says_why(ann, amend):
    amend(retraction="There is no tram.")
    assert ann.open("/").alerts == ["tram", "Retracted There is no tram."]
    page = ann.read("tram")
    assert "There is no tram." in page.text
    assert "nine million" not in page.response.text + ann.open("/history").response.text
    assert Reader().open("/").titles() == ann.open("/search?q=tram").titles() == []
    amend(retraction=None)
    assert Reader().open("/").titles() == ["tram"]


def test_a_reader_is_told_even_if_the_article_was_then_withdrawn(site, ann, amend):
    amend(retraction="There is no tram.")
    site.http.delete("/articles/tram")
    site.settle()
    page = ann.open("/")
    assert (page.alerts, page.link("tram")) == (["tram", "Retracted There is no tram."], None)
