"""A source gives its articles its editions, and shares those that another brought first."""

import pytest

from newsrec.accounts import keys
from newsrec.imports.from_feeds import load_feed
from newsrec.sources.web_pages.tasks import read_unknown_pages
from newsrec.storage import articles
from newsrec.web.widget.unknown_pages import waiting
from tests.articles.titles import bound_to, editions_by_title
from tests.sources.sites.polls import add, poll
from tests.sources.web_pages.markup import story
from tests.support.cms_servers import WordPress
from tests.support.web_server import item, rss
from tests.web.widget.visitors import Visitor

pytestmark = pytest.mark.usefixtures("site")
LINK = "https://bugle.example/ferry"


def feed(web, name, title="Ferry"):
    return web.serve(f"/{name}", rss(item(title=title, link=LINK), title=name))


def versions():
    return [each["revision"] for each in articles.collection().find()]


def test_feeds_that_bring_one_url_share_its_article_and_only_the_first_changes_it(site, web):
    for name in ("North", "South", "East"):
        site.run("feed", "add", feed(web, name, f"{name}'s"), "--edition", name)
        poll()
    before = versions()
    feed(web, "South", "South's again")
    assert poll() and poll() and versions() == before
    feed(web, "North", "Corrected")
    poll()
    assert sorted(editions_by_title()["Corrected"]) == ["East", "North", "South"]
    assert site.run("feed", "list").splitlines()[0].endswith("\tNorth")


def test_a_feeds_articles_follow_its_binding(site, web):
    url = feed(web, "paper")
    steps = [([], None), (["North"], ["North"]), (["South"], ["South"])]
    for chosen, expected in steps:
        add(url, editions=chosen)
        assert editions_by_title() == {"Ferry": expected}
    load_feed(url, "UTC", "utf-8", None, print)
    assert editions_by_title() == {"Ferry": ["South"]}
    site.run("feed", "add", url, "--all-editions")
    poll()
    assert editions_by_title() == {"Ferry": None}


def test_a_feed_takes_no_article_from_the_other_editions(web):
    add(feed(web, "wire"))
    add(feed(web, "north", "North's"), editions=["North"])
    poll()
    assert editions_by_title() == {"Ferry": None}


def test_a_share_outlasts_its_publishers_updates(site, web):
    north = bound_to(site, "North")
    north.publish("a", url=LINK)
    add(feed(web, "south"), editions=["South"])
    for sent in ({}, {"editions": ["North"]}, {"editions": ["North", "South"]}, {}):
        north.publish("a", url=LINK, **sent)
        assert editions_by_title() == {"a": ["North", "South"]}


def test_a_cmss_posts_and_a_sitemaps_pages_get_their_sources_editions(web):
    (cms := WordPress(web, "/blog")).write(1)
    for editions in ([], ["North"]):
        add(cms.url + "/", editions=editions)
    page = web.serve("/a", story())
    for name in ("South", "East"):
        listed = f"<urlset><url><loc>{page}</loc></url></urlset>"
        add(web.serve(f"/{name}.xml", listed), editions=[name])
    assert editions_by_title() == {"Post 1": ["North"], "Ferry returns": ["South", "East"]}


def test_a_page_that_a_widget_meets_gets_its_keys_editions(web):
    key = keys.create("paper", "public", origins=[web.url], editions=["North"])
    Visitor(key, Origin=web.url).picks(url=web.serve("/a", story(datePublished=None)))
    waiting().join()
    read_unknown_pages()
    assert editions_by_title() == {"Ferry returns": ["North"]}
