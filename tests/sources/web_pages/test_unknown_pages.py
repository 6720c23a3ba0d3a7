from urllib.parse import urljoin

import pytest

from newsrec.accounts import keys
from newsrec.articles import editing
from newsrec.audit.entries import COMMAND_LINE
from newsrec.models import JobRun
from newsrec.sources.web_pages import unknown_pages
from newsrec.sources.web_pages.tasks import read_unknown_pages
from newsrec.web.widget.unknown_pages import waiting
from tests.sources.web_pages.markup import canonical, meta, standing, story
from tests.support import web_server
from tests.support.web_server import Reply, redirect
from tests.web.widget.visitors import Visitor


@pytest.fixture
def visitor(site, web):
    return Visitor(keys.create("paper", "public", origins=[web.url]), Origin=web.url)


@pytest.fixture
def meet(visitor, web):
    """Shows the widget on these paths, does the worker's part, and returns the paths fetched."""

    def run(*paths, **page):
        web.visits.clear()
        for path in paths:
            visitor.picks(url=web.url + path if path.startswith("/") else path, **page)
        waiting().join()
        assert web.visits == []
        read_unknown_pages()
        return [path for path in web.paths if path != "/robots.txt"]

    return run


@pytest.mark.slow
def test_an_unknown_page_is_read_once_and_then_picked(site, web, visitor, meet):
    web.serve("/a", story(datePublished=None))
    assert meet("/a", "/a#comments", "/a?utm_source=x") == ["/a"]
    site.settle()
    assert [item["title"] for item in visitor.picks()["items"]] == ["Ferry returns"]
    assert meet("/a") == []


@pytest.mark.slow
@pytest.mark.parametrize("named", ["https://wire.example/ferry", "/"])
def test_a_page_whose_canonical_link_leads_away_is_known_by_its_own_url(
    site, web, visitor, meet, named
):
    here = web.serve("/a", story(head=canonical(named), datePublished=None))
    assert meet(named, location=here) == ["/a"]
    site.settle()
    assert len(visitor.picks()["items"]) == 1
    assert visitor.picks(url=urljoin(here, named), location=here)["items"] == []


def test_a_reported_read_brings_a_page_too(web, visitor, meet):
    visitor.consent().report({"type": "read", "url": web.serve("/a", story())})
    waiting().join()
    read_unknown_pages()
    assert standing() == ["Ferry returns"]


def test_nothing_is_read_for_a_publisher_who_supplies_articles(web, meet, configure):
    web.serve("/a", story())
    assert meet("/a", article_id="7") == []
    configure(widget_adds_pages=False)
    assert meet("/a") == []


def test_nothing_is_fetched_off_the_keys_origins(web, meet):
    with web_server.running(web_server.Server()) as other:
        elsewhere = other.serve("/a", story())
        web.serve("/out", redirect(elsewhere))
        disguised = f"{web.url}@{elsewhere.removeprefix('http://')}"
        assert meet(elsewhere, disguised, "/out", "ftp://", "http://[") == ["/out"]
    assert (other.visits, standing()) == ([], [])


def test_what_is_no_public_article_is_left_out_and_remembered(web, meet):
    web.serve("/robots.txt", "User-agent: *\nDisallow: /paid")
    pages = {
        "/hidden": story(head=meta(robots="follow, noindex")),
        "/staged": Reply(story(), headers={"X-Robots-Tag": "noindex"}),
        "/unready": story(creativeWorkStatus="Draft"),
        "/later": story(datePublished="2999-01-01"),
        "/about": "<title>About</title>",
        "/down": Reply(status=503),
    }
    unasked = ("/", "/paid", "/?s=pills", "/search/pills", "/?p=5&preview=true")
    for path, page in (pages | dict.fromkeys(unasked, story())).items():
        web.serve(path, page)
    assert meet(*unasked, *pages) == list(pages)
    assert "/staged asks not to be indexed" in JobRun.objects.get().outcome
    assert (meet(*pages), standing()) == ([], [])


def test_variants_of_a_url_cost_few_requests_and_make_one_article(web, meet):
    variants = [f"{path}?x={number}" for path in ("/a", "/city") for number in range(8)]
    for path in (*variants, "/a", "/city", "/a/any-slug"):
        web.serve(path, story() if path.startswith("/a") else "<title>City</title>")
    assert meet(*variants) == ["/a", "/city", "/city?x=0", "/city?x=1", "/city?x=2"]
    meet("/a/any-slug")
    assert web.paths == ["/a/any-slug", "/a"]  # which might have moved there, and no robots.txt
    assert standing("url") == [f"{web.url}/a"]


def test_a_query_may_name_an_article_but_not_write_one(web, meet):
    paths = [f"/?p={number}" for number in range(5)]
    for number, path in enumerate(paths):
        web.serve(path, story(f"Part {number}"))
    web.serve("/look?for=pills", story("Cheap pills"))
    web.serve("/seek?for=pills", story("Cheap pills", head=canonical("/seek")))
    meet(*paths, "/look?for=pills", "/seek?for=pills")
    assert standing() == [f"Part {number}" for number in range(5)]


def test_a_withdrawn_article_is_not_brought_back(web, meet):
    url = web.serve("/a", story())
    meet("/a")
    editing.withdraw(COMMAND_LINE, standing("_id"))
    unknown_pages.forget(url)
    web.serve("/print", story("Print", head=canonical(url)))
    web.serve("/copy", story())
    assert (meet("/a", "/print", "/copy"), standing()) == (["/print", "/copy"], [])


def test_a_reader_who_finds_a_moved_page_moves_its_article(web, meet):
    url = web.serve("/a", story())
    meet("/a")
    ids = standing("_id")
    web.serve("/a", Reply(status=301, headers={"Location": web.serve("/new", story())}))
    meet("/new")
    assert (standing("_id"), standing("url")) == (ids, [url.replace("/a", "/new")])


@pytest.mark.parametrize("limit", ["KEY_LIMIT", "SITE_LIMIT", "MOST_WAITING"])
def test_each_limit_bounds_the_requests(web, meet, monkeypatch, limit):
    monkeypatch.setattr(unknown_pages, limit, 2)
    assert meet("/a", "/b", "/c") == ["/a", "/b"]
    assert unknown_pages.is_new(f"{web.url}/c")  # so that a later visitor brings it
