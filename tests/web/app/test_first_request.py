"""Nothing is stored of a reader until their cookie has come back, and then nothing is lost."""

import pytest

from newsrec.models import SocialAccount, Suggestion
from newsrec.web.cookies import cookie_name
from tests.support.processes import eventually
from tests.support.stores import stores_with
from tests.web.app.readers import Page, Reader
from tests.web.app.test_every_page import PATHS
from tests.web.widget.visitors import logged_events, logged_pages


def first_page(reader, path):
    """Without its pictures, so that the cookie hasn't come back yet."""
    return Page(reader.client.get(path))


def follow_a_publisher(site):
    site.http.put("/readers/fan/follows/publisher:Echo").raise_for_status()


@pytest.mark.slow
def test_a_client_that_keeps_no_cookie_leaves_no_reader_behind(site):
    site.stock(20, category="City", publisher="Echo")
    follow_a_publisher(site)
    for path in (*PATHS, "/?next=abc", "/you/download", "/you/highlights", "/cookie-check"):
        first_page(Reader(), path)
    site.settle()
    assert (logged_pages(), logged_events(), stores_with("app:")) == ([], [], set())


def test_a_form_without_the_readers_cookie_makes_no_reader(site, ann):
    site.stock(1, category="City", publisher="Echo")
    for path, fields in {
        "/you/choices": {"choice": "up:category:city"},
        "/you": {"age": 30},
        "/relate": {"do": "mute", "handle": "publisher:echo"},
        "/you/social": {"name": "Ann"},
    }.items():
        first_page(ann, "/you")
        del ann.client.cookies[cookie_name("reader")]
        assert ann.post(path, **fields).status in (400, 403)
    assert stores_with("app:") == set()


def test_the_first_article_counts_as_read_once_however_often_the_cookie_comes(site, ann):
    site.stock(3)
    article = first_page(ann, "/articles/1")
    overlapping, related = ann.copy(), article.titles("related")[1]
    ann.open(article.link(related))
    assert overlapping.open("/history").titles() == [related, "a000"]
    served, _ = logged_pages()
    assert logged_events("article_id", "request_id", "position") == [
        ("a000", None, None),
        (related, served.request_id, 2),
    ]
    assert ann.client.cookies[cookie_name("first")].value == ""


def test_the_first_page_is_logged_once_and_its_articles_do_not_come_again(site, ann):
    ids = site.stock(30)
    first = first_page(ann, "/")
    overlapping = ann.copy()
    second, third = ann.open(first.link("More articles")), overlapping.open("/hot")
    assert sorted(first.titles() + second.titles() + third.titles()) == ids
    assert [len(page.items) for page in logged_pages()] == [12, 12, 6]


def test_accounts_suggested_on_the_first_page_count_as_shown(site, ann):
    site.stock(1, publisher="Echo")
    follow_a_publisher(site)
    assert "Echo" in first_page(ann, "/people").text
    ann.open("/saved")
    assert Suggestion.objects.get().reader == SocialAccount.objects.get(id=ann.id)


def test_the_first_request_waits_out_an_outage(site, ann, redis_down):
    site.stock(24)
    first = first_page(ann, "/")
    with redis_down():
        assert ann.open("/sections").status == 200
    assert len({*first.titles(), *ann.open("/").titles()}) == 24


def test_a_first_request_counts_for_no_other_reader_and_not_without_profiling(site, ann):
    site.stock(1)
    first_page(ann, "/articles/1")
    bob, name = Reader(), cookie_name("first")
    bob.open("/saved")
    bob.client.cookies[name] = ann.client.cookies[name].value
    bob.open("/saved")
    ann.client.get("/saved", headers={"Sec-GPC": "1"})
    assert logged_events() == []


def test_a_browser_that_opens_one_article_without_javascript_has_read_it(site, new_tab):
    site.stock(2)
    new_tab(java_script_enabled=False).open("articles/1")
    assert eventually(lambda: logged_events("article_id", "type")) == [("a000", "read")]
