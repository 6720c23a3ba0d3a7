import pytest
from asgiref.sync import async_to_sync

from newsrec.accounts import keys
from newsrec.articles import editing
from newsrec.articles.publishing import publish
from newsrec.audit.entries import COMMAND_LINE, Actor
from newsrec.base import clock
from newsrec.fetcher.fetch import Limits
from newsrec.models import AuditEntry, FeedSource
from newsrec.sources.feeds.crawler import Crawler
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.web_pages import checks
from newsrec.storage import articles, showings
from newsrec_core.time import DAY, HOUR, MINUTE
from tests.sources.web_pages.markup import canonical, load, standing, story
from tests.support.web_server import Reply, redirect


@pytest.fixture
def paper(site, web):
    """A polled site with a home page and the articles a, b and c, which are two days old."""
    FeedSource.objects.create(url=f"{web.url}/feed")
    web.serve("/", "Welcome")
    rows = [{"id": n, "title": n, "url": web.serve(f"/{n}", story(n))} for n in "abc"]
    publish([row | {"published_at": clock.now() - 2 * DAY} for row in rows])
    return web


def check():
    checks.check_early(clock.now())
    return "".join(standing())


def moved(location):
    return Reply(status=301, headers={"Location": location})


@pytest.mark.parametrize("status", [404, 410])
def test_an_article_goes_and_comes_back_with_its_page(paper, status):
    paper.serve("/a", Reply(status=status))
    assert check() == "bc"
    paper.serve("/a", "<title>Page not found</title>")
    assert check() == "bc"
    paper.serve("/a", story("Another headline"))
    assert check() == "abc"
    trail = AuditEntry.objects.filter(subject="a").order_by("id").values_list("verb", "who")
    assert list(trail) == [
        ("withdrew", f"newsrec, as its page answered {status}"),
        ("restored", "newsrec, as its page came back"),
    ]


@pytest.mark.slow
def test_the_receipt_says_why(paper, site, eve):
    del paper.pages["/a"]
    assert "withdrawn" in load(f"{paper.url}/a")
    site.state.site_cache.refreshed()
    assert "its page answered 404" in eve.reads(f"articles/{articles.get('a')['number']}/receipt/")


@pytest.mark.parametrize("actor", [COMMAND_LINE, Actor("eve", AuditEntry.Via.DESK)])
def test_anyone_elses_withdrawal_outlasts_the_pages_return(paper, actor):
    editing.withdraw(actor, ["b"])
    pages = {path: paper.pages.pop(path) for path in ("/a", "/b")}
    load(f"{paper.url}/a"), load(f"{paper.url}/b")
    editing.withdraw(actor, ["a"])
    paper.pages |= pages
    load(f"{paper.url}/a"), load(f"{paper.url}/b")
    assert check() == "c"


@pytest.mark.parametrize(
    "trouble",
    [
        *({"/a": Reply(status=status)} for status in (401, 403, 429, 500, 503)),
        {"/a": lambda handler: None},
        {"/a": redirect("/")},
        {"/a": moved("/")},
        dict.fromkeys(("/", "/a", "/b", "/c"), Reply(status=404)),
        {"/a": Reply(status=404), "/b": Reply(status=403), "/c": Reply(status=503)},
        dict.fromkeys(("/a", "/b", "/c"), Reply(status=404)),
        {"/": Reply(status=503), "/a": Reply(status=404)},
    ],
)
def test_a_site_that_is_down_or_broken_loses_nothing(paper, trouble):
    paper.pages |= trouble
    assert check() == "abc"
    assert "/a" in paper.paths or "/" in paper.paths
    assert articles.get("a")["url"] == f"{paper.url}/a"


@pytest.mark.parametrize("status", [403, 404])
def test_a_site_needs_no_home_page(paper, status):
    paper.pages |= {"/": Reply(status=status), "/a": Reply(status=404)}
    assert check() == "bc"
    editing.withdraw(COMMAND_LINE, ["b"])
    del paper.pages["/c"]
    assert check() == ""


def test_a_supplied_article_whose_page_is_not_out_yet_has_a_day(paper, pass_time):
    publish([{"id": name, "published_at": clock.now()} for name in "ab"])
    del paper.pages["/a"]
    assert check() == "abc"
    del paper.pages["/b"]  # which that check found
    assert check() == "ac"
    pass_time(DAY + MINUTE)
    assert check() == "c"


def test_a_paid_article_may_answer_404_to_all_but_subscribers(paper):
    publish([{"id": "a", "access": "paywall"}])
    del paper.pages["/a"]
    assert check() == "abc"
    paper.serve("/a", Reply(status=410))
    assert check() == "bc"


def test_a_scheduled_article_needs_no_page_yet(paper):
    publish([{"id": "a", "published_at": clock.now() + HOUR}])
    del paper.pages["/a"]
    assert (load(f"{paper.url}/a"), check()) == ("unchanged", "abc")


def test_a_page_that_moved_keeps_its_article(paper):
    paper.serve("/a", moved(paper.serve("/new", story("a", canonical("/a"), author="Ann"))))
    paper.serve("/b", moved("/c"))
    paper.serve("/c", story("c", datePublished="2020-01-01"))
    publish([{"id": "b", "title": "Bridge", "published_at": 5 * DAY}])
    check()
    assert standing("url") == [f"{paper.url}/{path}" for path in ("new", "b", "c")]
    assert standing("author") == [None] * 3


def test_only_the_sites_of_sources_and_keys_are_checked(paper, configure):
    FeedSource.objects.all().delete()
    check()
    keys.create("paper", "public", origins=[paper.url])
    configure(check_pages=False)
    check()
    assert paper.visits == []
    configure(check_pages=True)
    check()
    assert sorted(paper.paths) == ["/a", "/b", "/c", "/robots.txt"]


def test_fresh_and_served_articles_are_due_soonest(paper, pass_time):
    publish([{"id": "a", "published_at": clock.now()}])
    publish([{"id": name, "published_at": clock.now() - 400 * DAY} for name in "bc"])
    showings.save({showings.Place(articles.get("b")["number"], "hot", ""): clock.now()})

    def checked_after(time):
        pass_time(time)
        paper.visits.clear()
        checks.check_due(clock.now())
        return "".join(sorted(path[1:] for path in paper.paths if path != "/robots.txt"))

    waits = (MINUTE, 15 * MINUTE, MINUTE, 3 * HOUR, 31 * DAY)
    assert [checked_after(time) for time in waits] == ["", "a", "", "ab", "abc"]


def test_a_site_is_asked_for_few_pages_and_none_while_it_says_to_wait(paper, monkeypatch):
    monkeypatch.setattr(checks, "PAGES_A_SITE", 2)
    check()
    assert len(paper.visits) == 3
    paper.pages |= dict.fromkeys(("/a", "/b", "/c"), Reply(b"", 429, {"Retry-After": "600"}))
    check(), check()
    assert len(paper.visits) == 5


def test_a_page_that_could_not_be_checked_at_once_is_due(paper):
    del paper.pages["/a"]
    urls = [f"{paper.url}/a", f"{paper.url}/unknown"]
    async_to_sync(checks.check_now)(urls, Robots(Crawler(Limits.configured(), seconds=0)))
    assert paper.visits == []
    checks.check_due(clock.now())
    assert standing() == ["b", "c"]
