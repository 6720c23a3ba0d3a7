import gzip
import sys

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from newsrec.base.errors import UserError
from newsrec.sources.sites import sitemaps
from tests.sources.sites.polls import add, live, poll
from tests.support import web_server
from tests.support.cms_servers import HTML
from tests.support.web_server import Reply, news_sitemap, sitemap_index

pytestmark = pytest.mark.usefixtures("site")


def article(title):
    head = f"""<meta property="og:type" content="article">
        <meta property="og:title" content="{title}">
        <meta property="article:published_time" content="2024-03-01T09:00:00Z">"""
    return Reply(f"<html><head>{head}</head><body><h1>{title}</h1></body></html>", headers=HTML)


def urlset(lastmods):
    urls = (
        f"<url><loc>{url}</loc><lastmod>{time}</lastmod></url>" for url, time in lastmods.items()
    )
    return f"<urlset>{''.join(urls)}</urlset>"


def pages_read(web):
    paths = [path for path in web.paths if "." not in path and "wp" not in path and path != "/"]
    web.visits.clear()
    return paths


@pytest.fixture
def paper(web, monkeypatch):
    monkeypatch.setitem(sys.modules, "trafilatura", None)
    web.serve("/", Reply("<html><title>The Bugle</title></html>", headers=HTML))
    web.serve("/ports", Reply("<html><title>Ports</title></html>", headers=HTML))
    for name in ("ferry", "gales", "tides"):
        web.serve(f"/{name}", article(name.title()))
    return web


def test_pages_are_read_newest_first_a_few_a_poll_and_once(paper, monkeypatch):
    monkeypatch.setattr(sitemaps, "PAGES_A_POLL", 2)
    posts = {"/ferry": "2024-03-01", "/gales": "2024-03-03", "/tides": "2024-03-02"}
    with web_server.running(web_server.Server()) as other:
        listed = urlset(posts | {other.serve("/theirs", article("Theirs")): "2024-03-09"})
        index = sitemap_index(
            paper.serve("/post_tag-sitemap.xml", urlset({"/ports": "2024-03-09"})),
            paper.serve("/post-sitemap.xml.gz", gzip.compress(listed.encode())),
        )
        paper.serve("/robots.txt", f"Sitemap: {paper.serve('/map.xml', index)}")
        source = add(paper.url)
        assert source.archive.progress == "Its sitemaps: 2 of 4 pages read"
        assert (pages_read(paper), source.due_at <= timezone.now()) == (["/gales", "/tides"], True)
        assert (poll().health, pages_read(paper)) == ("healthy", ["/ferry", "/ports"])
    paper.serve("/ferry", article("Ferry returns"))
    paper.serve("/post-sitemap.xml.gz", urlset(posts | {"/ferry": "2024-03-10"}))
    paper.serve("/post_tag-sitemap.xml", urlset({"/ports": "2024-03-10"}))
    poll()
    assert (pages_read(paper), other.visits) == (["/ferry"], [])
    assert live() == ["Ferry returns", "Gales", "Tides"]


def test_a_page_that_drops_out_is_withdrawn_only_if_it_has_gone(paper):
    paper.serve("/sitemap.xml", urlset(dict.fromkeys(["/ferry", "/gales", "/tides"], "")))
    add(paper.url)
    paper.serve("/sitemap.xml", urlset({"/tides": ""}))
    paper.serve("/ferry", Reply(status=410))
    poll()
    assert live() == ["Gales", "Tides"]


@pytest.mark.parametrize("status", [403, 404])
def test_a_page_that_is_listed_before_it_is_served_is_tried_again(paper, status):
    paper.serve("/ferry", Reply(status=status))
    assert add(paper.serve("/sitemap.xml", urlset({"/ferry": ""}))).health == "healthy"
    poll()
    assert pages_read(paper) == ["/ferry"]
    paper.serve("/ferry", article("Ferry"))
    poll(report=lambda share: None)
    assert live() == ["Ferry"]


def test_a_page_that_is_never_served_is_given_up(paper, monkeypatch):
    monkeypatch.setattr(sitemaps, "RETRIES_OF_MISSING", 1)
    add(paper.serve("/sitemap.xml", urlset({"/none": ""})))
    for _ in range(2):
        poll(report=lambda share: None)
    assert pages_read(paper) == ["/none"] * 2


@pytest.mark.slow
def test_feed_poll_follows_a_page_that_goes_and_returns_while_still_listed(site, paper):
    url = paper.serve("/sitemap.xml", urlset(dict.fromkeys(["/ferry", "/gales"], "")))
    del paper.pages["/"]
    add(url)
    page = paper.pages.pop("/ferry")
    assert "0 added, 1 updated" in site.run("feed", "poll")
    assert live() == ["Gales"]
    paper.serve("/ferry", page)
    site.run("feed", "poll")
    assert live() == ["Ferry", "Gales"]


@pytest.mark.slow
def test_a_large_index_without_lastmod_is_read_whole_and_then_at_its_ends(paper):
    urls = [paper.serve(f"/posts-{number}.xml", urlset({})) for number in range(24)]
    paper.serve("/posts-11.xml", urlset({"/ferry": ""}))
    assert add(paper.serve("/index.xml", sitemap_index(*urls))).archive.is_behind
    poll()
    paper.serve("/posts-23.xml", urlset({"/gales": ""}))
    paper.visits.clear()
    poll()
    assert live() == ["Ferry", "Gales"]
    assert sum(path.startswith("/posts-") for path in paper.paths) <= 10


def test_a_failing_page_waits_and_holds_up_no_other(paper):
    paper.serve("/gales", Reply(status=500))
    source = add(paper.serve("/sitemap.xml", urlset({"/ferry": "", "/gales": ""})))
    assert (source.health, live(), pages_read(paper)) == (
        "troubled",
        ["Ferry"],
        ["/gales", "/ferry"],
    )
    assert (poll().health, pages_read(paper)) == ("healthy", [])
    paper.serve("/gales", article("Gales"))
    source.archive.pages.update(retry_at=timezone.now())
    poll()
    assert live() == ["Ferry", "Gales"]


def test_a_sitemap_is_imported_by_its_url_and_not_from_a_file(paper, newsrec, tmp_path):
    listed = urlset({f"{paper.url}/ferry": "", f"{paper.url}/ports": ""})
    (path := tmp_path / "sitemap.xml").write_text(listed)
    with pytest.raises(UserError, match="never causes a fetch; give its URL"):
        newsrec("import", "feed", path)
    assert paper.visits == []
    said = newsrec("import", "feed", paper.serve("/sitemap.xml", listed))
    assert said == "1 added, 0 updated, 0 unchanged, 0 rejected\n"


@pytest.mark.slow
def test_a_source_from_before_archives_makes_the_requests_that_it_did(paper):
    index = sitemap_index(
        paper.serve("/posts.xml", urlset({"/gales": ""})),
        paper.serve("/news.xml", news_sitemap("Ferry", "/ferry")),
    )
    then = MigrationExecutor(connection).migrate([("newsrec", "0018_triggers")]).apps
    try:
        sources = then.get_model("newsrec", "FeedSource").objects
        sources.create(url=paper.serve("/index.xml", index), succeeded_at=timezone.now())
    finally:
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())
    assert (poll().health, live()) == ("healthy", ["Ferry"])
    paper.serve("/index.xml", Reply("<html>Back soon</html>", headers=HTML))
    assert poll().health == "failing"
    assert paper.paths == ["/index.xml", "/news.xml", "/posts.xml", "/index.xml"]
