import gzip
import json
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import pytest

from newsrec.articles.publishing import publish
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.sources.feeds.formats import parse
from newsrec.sources.feeds.identity import identities
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec_core.time import HOUR, MINUTE
from tests.support.fixtures import Site
from tests.support.web_server import Reply, Server, item, news_sitemap, rss, sitemap_index

Run = Callable[..., str]
Load = Callable[..., dict[str, int]]


@pytest.fixture
def load(newsrec: Run, tmp_path: Path) -> Load:
    """Imports a feed from a file, and gives the counts that aren't zero."""

    def run(feed: str, *options: str) -> dict[str, int]:
        (path := tmp_path / "feed.xml").write_text(feed)
        counts = json.loads(newsrec("import", "feed", path, "--json", *options))
        return {name: count for name, count in counts.items() if count}

    return run


def stored() -> dict[str, Document]:
    return {document["title"]: document for document in articles.collection().find()}


def test_entries_reach_the_pages_and_a_second_import_changes_nothing(
    load: Load, site: Site
) -> None:
    feed = rss(item(title="a", guid="1"), item(title="b", link="/b"), item(title="c"))
    assert load(feed) == {"added": 3}
    before = stored()
    assert load(feed) == {"unchanged": 3}
    assert stored() == before
    site.settle()
    assert {card["title"] for card in site.page("ana")["items"]} == {"a", "b", "c"}


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ({"link": "/a?utm_source=x"}, {"link": "/a?utm_source=y&amp;fbclid=1"}),
        ({"guid": "https://bugle.example/a?utm_id=1"}, {"guid": "https://bugle.example/a"}),
        ({"guid": "1", "link": "/tpyo"}, {"guid": "1", "link": "/typo"}),
        ({"guid": "1", "link": "/a"}, {"guid": "2", "link": "/a"}),
    ],
    ids=["tracked link", "tracked guid", "new link", "new guid"],
)
def test_an_entry_seen_again_updates_its_article(
    load: Load, first: dict[str, str], then: dict[str, str]
) -> None:
    load(rss(item(title="old", **first)))
    assert load(rss(item(title="new", **then))) == {"updated": 1}
    assert list(stored()) == ["new"]


def test_two_feeds_may_use_one_guid(load: Load) -> None:
    load(rss(item(title="a", guid="1")))
    assert load(rss(item(title="b", guid="1"), title="Bugle Sport")) == {"added": 1}


@pytest.mark.parametrize("shared", ["link", "guid"])
def test_entries_that_share_a_link_or_a_guid_stay_apart(load: Load, shared: str) -> None:
    assert load(rss(*(item(title=title, **{shared: "/all"}) for title in "ab"))) == {"added": 2}


def test_two_feeds_of_a_site_share_an_article_and_stop_rewriting_it(load: Load) -> None:
    front = rss(item(title="a", guid="1", link="/a"))
    sport = rss(item(title="a", guid="9", link="/a"), title="Bugle Sport")
    counts = [load(feed) for feed in (front, sport, front, sport)]
    assert counts == [{"added": 1}, {"updated": 1}, {"unchanged": 1}, {"unchanged": 1}]


def test_an_aggregator_does_not_replace_the_original(load: Load) -> None:
    load(rss(item(title="original", link="https://bugle.example/a")))
    load(rss(item(title="take", link="https://bugle.example/a"), home="https://links.example/"))
    assert stored().keys() == {"original"}


@pytest.mark.parametrize(
    "write", [lambda title, link: rss(item(title=title, link=link)), news_sitemap]
)
def test_a_feed_that_claims_another_sites_home_does_not_replace_its_articles(
    load: Load, newsrec: Run, web: Server, write: Callable[[str, str], str]
) -> None:
    load(write("original", "https://bugle.example/a"))
    newsrec("import", "feed", web.serve("/feed", write("forged", "https://bugle.example/a")))
    assert stored().keys() == {"original"}


@pytest.mark.parametrize(
    ("one", "other", "shared"),
    [
        ("www.bugle.example/rss", "feeds.bugle.example/sport", True),
        ("cdn.example/front", "cdn.example/sport", True),
        ("bugle.example/rss", "notbugle.example/rss", False),
        ("bugle.example/rss", "bugle.example.net/rss", False),
    ],
)
def test_feeds_share_articles_within_a_sites_hosts_or_on_one_host(
    one: str, other: str, shared: bool
) -> None:
    feed = rss(item(title="a", link="https://bugle.example/a")).encode()
    found = [identities(parse(feed, url=f"https://{at}"), at)[0] for at in (one, other)]
    assert (found[0].article_id == found[1].article_id) == shared


def test_on_a_host_that_is_not_the_sites_only_the_feed_that_brought_an_article_changes_it(
    newsrec: Run, web: Server
) -> None:
    for path, title in (("/own", "first"), ("/own", "corrected"), ("/other", "forged")):
        feed = rss(item(title=title, link="https://bugle.example/a"))
        newsrec("import", "feed", web.serve(path, feed))
    assert list(stored()) == ["corrected"]


def test_an_update_keeps_a_withdrawal_and_what_the_feed_does_not_say(load: Load, site) -> None:
    load(rss(item(title="old", guid="1")))
    before = stored()["old"]
    publish([{"id": before["_id"], "category": "City"}])
    site.http.delete(f"/articles/{quote(before['_id'], safe='')}").raise_for_status()
    load(rss(item(title="new", guid="1")))
    after = stored()["new"]
    assert (after["category"], after["published_at"]) == ("City", before["published_at"])
    assert "withdrawn_at" in after


def test_a_date_centuries_ahead_is_a_mistake_and_means_now(load: Load) -> None:
    load(rss(item(title="a", pubDate="Tue, 01 Jan 2999 00:00:00 GMT")))
    assert stored()["a"]["published_at"] == pytest.approx(clock.now(), abs=MINUTE)


def test_as_of_moves_the_times_once(load: Load) -> None:
    feed = rss(item(title="a", pubDate="Fri, 01 Mar 2024 11:00:00 GMT"))
    load(feed, "--as-of", "2024-03-01T13:00Z")
    assert load(feed, "--as-of", "2024-03-01T13:00Z") == {"unchanged": 1}
    assert stored()["a"]["published_at"] == pytest.approx(clock.now() - 2 * HOUR, abs=MINUTE)


def test_an_empty_entry_is_named_and_the_others_are_kept(
    load: Load, capsys: pytest.CaptureFixture[str]
) -> None:
    with pytest.raises(UserError, match="Rows rejected: 1"):
        load(rss(item(title="a"), item(guid="2")))
    assert "feed.xml: entry 2 has no title, text or link" in capsys.readouterr().err
    assert list(stored()) == ["a"]


def test_a_url_gives_the_base_and_the_encoding(newsrec: Run, web: Server) -> None:
    feed = rss(item(title="Новости", link="a")).encode("koi8-r")
    reply = Reply(feed, headers={"Content-Type": "text/xml; charset=koi8-r"})
    newsrec("import", "feed", web.serve("/news/feed", reply))
    assert stored()["Новости"]["url"] == f"{web.url}/news/a"


def test_an_index_gives_the_news_of_its_sitemaps(newsrec: Run, web: Server) -> None:
    index = sitemap_index(
        web.serve("/pages.xml", "<urlset><url><loc>/about</loc></url></urlset>"),
        f"{web.url}/gone.xml",
        web.serve("/today.xml.gz", gzip.compress(news_sitemap("a", "/a").encode())),
    )
    with pytest.raises(UserError, match="Rows rejected: 1"):
        newsrec("import", "feed", web.serve("/index.xml", index))
    assert list(stored()) == ["a"]


def test_an_index_in_a_file_fetches_nothing(load: Load, web: Server) -> None:
    with pytest.raises(UserError, match="give its URL"):
        load(sitemap_index(web.serve("/news.xml", news_sitemap("a", "/a"))))
    assert web.visits == []
