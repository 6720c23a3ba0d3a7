import gzip

import pytest
from asgiref.sync import async_to_sync

from newsrec.articles import editing
from newsrec.articles.publishing import publish
from newsrec.audit.entries import COMMAND_LINE
from newsrec.base.errors import UserError
from newsrec.fetcher.fetch import Limits
from newsrec.sources.feeds.crawler import Crawler
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.web_pages import full_text
from newsrec.storage import articles
from tests.sources.web_pages.markup import canonical, load, standing, story
from tests.support.web_server import Reply, redirect

pytestmark = pytest.mark.usefixtures("site")


def test_a_file_gives_its_own_url_and_causes_no_fetch(web, tmp_path):
    path = tmp_path / "ferry.html.gz"
    path.write_bytes(gzip.compress(story(head=canonical(f"{web.url}/a?utm_source=x")).encode()))
    assert [load(path), load(path)] == ["added", "unchanged"]
    assert (standing("url"), web.visits) == ([f"{web.url}/a"], [])


def test_a_file_with_no_url_is_one_article_however_often_it_comes(tmp_path):
    (path := tmp_path / "ferry.html").write_text(story())
    assert "--set url=" in load(path)
    assert (load(path), standing("url")) == ("unchanged", [None])


def test_a_refusal_says_why(web):
    web.serve("/robots.txt", "User-agent: *\nDisallow: /paid")
    pdf = Reply("%PDF", headers={"Content-Type": "application/pdf"})
    assert "is a search page" in load(web.serve("/search", story()))
    assert "robots.txt" in load(web.serve("/paid", story()))
    assert "not HTML" in load(web.serve("/a.pdf", pdf))
    assert load(f"{web.url}/none").startswith("rejected")
    with pytest.raises(UserError, match="status 503"):
        load(web.serve("/down", Reply(status=503)))
    assert standing() == []


def test_an_article_follows_the_page_that_made_it_but_for_an_editors_changes(web):
    url = web.serve("/a", story(author="Ann", image="/a.jpg", articleBody="It sails daily."))
    load(url, category="Local")
    editing.change_all(COMMAND_LINE, standing("_id"), {"author": "Ann Lee"})
    walled = {"articleBody": "It", "isAccessibleForFree": False, "articleSection": "City"}
    web.serve("/a", story("Ferry is back", author="Bo", **walled))
    assert load(url) == "updated"
    (article,) = articles.collection().find()
    fields = ("title", "author", "image_url", "body", "access", "category")
    expected = ["Ferry is back", "Ann Lee", None, "It sails daily.", "paywall", "Local"]
    assert [article.get(name) for name in fields] == expected


@pytest.mark.parametrize("page_came_first", [False, True])
def test_a_page_only_adds_to_what_another_source_gave(web, page_came_first):
    url = web.serve("/a", story())
    if page_came_first:
        load(url)
    given = {"title": "Ours", "body": "All of it.", "access": "free", "url": url}
    publish([{"id": standing("_id")[0] if page_came_first else "a", **given}])
    web.serve("/a", story(author="Ann", articleBody="Other text.", isAccessibleForFree=False))
    load(url)
    web.serve("/a", story(author="Bo", isAccessibleForFree=True))
    load(url)
    found = [standing(name) for name in ("title", "body", "author", "access")]
    assert found == [["Ours"], ["All of it."], ["Ann"], ["paywall"]]


def test_a_page_cannot_claim_or_change_another_sites_article(web):
    theirs = "https://wire.example/ferry"
    publish([{"id": "theirs", "title": "Theirs", "url": theirs}])
    url = web.serve("/a", story(head=canonical(theirs), isAccessibleForFree=False))
    assert load(url) == "added"
    assert (standing("url"), standing("access")) == ([theirs, url], [None, "paywall"])


def test_an_article_follows_the_url_it_was_read_at_though_another_is_canonical(web):
    load(url := web.serve("/story?id=5", story(head=canonical("/ferry"))))
    web.serve("/story?id=5", story("Ferry is back", head=canonical("/ferry")))
    load(url)
    assert (standing(), standing("url")) == (["Ferry is back"], [f"{web.url}/ferry"])


def test_full_text_fills_in_what_a_feed_left_out(web):
    whole = {"articleBody": "It sails daily.", "image": "/a.jpg", "isAccessibleForFree": False}
    url = web.serve("/a", story(author="Bo", articleSection="City", **whole))
    publish([{"id": "a", "title": "Ours", "url": url, "author": "Ann", "body_html": "<p>It</p>"}])
    async_to_sync(full_text.read_page)("a", url, Robots(Crawler(Limits.configured())))
    fields = ("title", "author", "body", "body_html", "image_url", "category", "access")
    expected = ["Ours", "Ann", "It sails daily.", None, f"{web.url}/a.jpg", "City", "paywall"]
    assert [articles.get("a").get(name) for name in fields] == expected
    assert full_text.unread_pages(["a"]) == {}


def test_neither_a_later_part_nor_a_passing_redirect_rewrites_an_article(web):
    load(url := web.serve("/a", story()))
    assert load(web.serve("/a/2", story("Ferry returns (2)", head=canonical(url)))) == "unchanged"
    web.serve("/a", redirect(web.serve("/b", story("Bridge shuts"))))
    load(url)
    assert (standing(), standing("url")[0]) == (["Ferry returns", "Bridge shuts"], url)
