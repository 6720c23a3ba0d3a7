from datetime import timedelta

import pytest
from django.utils import timezone

from newsrec.base.outcome import Outcome
from newsrec.imports.from_feeds import load_feed
from newsrec.sources.feeds.crawler import Crawler, OutOfTimeError
from newsrec.storage import articles
from tests.sources.sites.polls import add, live, poll, titles
from tests.support import web_server
from tests.support.cms_servers import HTML, JSON, Ghost, WordPress
from tests.support.web_server import Reply, item, rss

pytestmark = pytest.mark.usefixtures("site")


@pytest.fixture
def wordpress(web):
    """A site of 12 posts, which cuts its pages to 4."""
    cms = WordPress(web)
    cms.write(*range(1, 13))
    cms.cap = 4
    return cms


@pytest.mark.parametrize(
    ("make", "path"),
    [
        (lambda web: WordPress(web, "/blog"), "/"),
        (lambda web: WordPress(web, root="/index.php?rest_route=/"), "/"),
        (WordPress, "/wp-json"),
        (WordPress, "/?rest_route=/wp/v2/posts&per_page=1&page=7"),
        (Ghost, "/"),
        (Ghost, "/ghost/api/content/?key=0123456789abcdef0123456789"),
    ],
)
def test_an_address_leads_to_the_posts(web, make, path):
    (cms := make(web)).write(1, 2)
    source = add(cms.url + path)
    assert (live(), source.health) == (["Post 1", "Post 2"], "healthy")
    assert articles.collection().distinct("publisher") == [source.title]
    assert source.title in ("Bugle & Post", "The Bugle")


@pytest.mark.slow
def test_the_desk_shows_what_was_found_and_how_far_it_is(eve, wordpress):
    wordpress.fault = lambda query: query.get("page") == "2" and Reply(status=503)
    source = add(wordpress.url)
    for path in ("feeds/", f"feeds/{source.pk}/"):
        assert "WordPress's API: 4 of 12 posts read" in eve.reads(path)


def test_an_api_that_no_page_names_is_found_under_the_address(web):
    (cms := WordPress(web, "/blog", root="/?rest_route=/")).write(1)
    web.serve("/blog/", "<html>")
    add(f"{cms.url}/")
    assert live() == ["Post 1"]


@pytest.mark.slow
@pytest.mark.parametrize("make", [WordPress, Ghost])
def test_changes_are_followed(web, make):
    cms = make(web)
    cms.write(*range(2, 14), published=0)
    cms.cap = 4
    assert add(cms.url).archive.progress.endswith("API: 12 of 12 posts read")
    cms.write(3, title="Corrected", published=0, modified=50)
    cms.write(1, title="Scheduled", published=60, modified=-9)
    trashed = cms.posts.pop(9)
    poll()
    assert live() == titles(cms)
    cms.posts[9] = trashed
    cms.write(*range(2, 9), title="Edited together", published=0, modified=70)
    poll()
    assert live() == titles(cms)


@pytest.mark.slow
def test_a_quiet_poll_and_an_old_deletion_cost_few_requests(web, wordpress):
    wordpress.write(*range(1, 33))
    add(wordpress.url)
    web.visits.clear()
    poll()
    assert len(web.visits) == 3
    del wordpress.posts[11]
    web.visits.clear()
    poll()
    assert (live(), len(web.visits) <= 11) == (titles(wordpress), True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "ignored"),
    [(WordPress, {"include", "order", "orderby"}), (Ghost, {"filter", "order"})],
)
def test_an_api_that_only_lists_pages_is_read_resumed_and_followed(web, make, ignored):
    (cms := make(web)).write(*range(1, 8))
    cms.cap, cms.forced = 2, dict.fromkeys(ignored)
    cms.fault = lambda query: query.get("page") == "3" and Reply(status=503)
    assert (add(cms.url).health, len(live())) == ("failing", 4)
    cms.fault = lambda query: query.get("page") == "2" and Reply(status=503)
    assert (poll().health, live()) == ("healthy", titles(cms))
    cms.fault = lambda query: None
    cms.write(1, title="Corrected", modified=50)
    del cms.posts[4]
    assert (poll().archive.listed, live()) == (6, titles(cms))


@pytest.mark.parametrize("order", ["asc", "desc"])
def test_an_edit_is_found_at_once_though_the_api_cannot_sort(wordpress, order):
    wordpress.forced = {"orderby": "date", "order": order}
    add(wordpress.url)
    wordpress.write(5, title="Corrected", modified=50)
    poll()
    assert live() == titles(wordpress)


def test_a_post_has_gone_if_its_own_address_gives_some_other_page(web):
    (cms := WordPress(web)).write(1, 2)
    add(cms.url)
    del cms.posts[1]
    web.serve("/wp-json/wp/v2/posts/1", Reply("<html>", headers=HTML))
    poll()
    assert live() == ["Post 2"]


def test_a_headless_cms_brings_the_posts_of_one_front_end(web):
    (cms := WordPress(web)).write(1)
    cms.links = "https://bugle.example"
    web.serve("/", Reply(status=404))
    assert (add(cms.url).health, live()) == ("healthy", ["Post 1"])
    cms.write(1, title="Corrected", modified=50)
    assert load_feed(cms.url, "UTC", "utf-8", None, print) == Outcome(updated=1)
    cms.links = "https://herald.example"
    assert poll().last_error.startswith("lists posts of herald.example")
    assert articles.collection().distinct("url") == ["https://bugle.example/post-1/"]


def test_a_round_goes_on_where_the_last_ran_out_of_time(web, wordpress, monkeypatch):
    def check_time(crawler, seconds=0):
        if len(web.visits) >= 8:
            raise OutOfTimeError

    with monkeypatch.context() as patch:
        patch.setattr(Crawler, "check_time", check_time)
        source = add(wordpress.url)
    assert live() == ["Post 10", "Post 11", "Post 12", "Post 9"]
    assert (source.health, source.archive.read, source.archive.listed) == ("healthy", 4, 12)
    assert source.due_at <= timezone.now()
    del wordpress.posts[2], wordpress.posts[11]
    wordpress.write(13, 14)
    web.visits.clear()
    assert poll().due_at > timezone.now()
    assert live() == titles(wordpress)
    assert not any("_embed" in path and "12" in path for path in web.paths)


def test_a_user_who_waits_also_waits_out_a_short_retry_after(wordpress):
    refusals = [Reply(status=429, headers={"Retry-After": wait}) for wait in ("0", "60")]
    wordpress.fault = lambda query: query.get("page") == "2" and refusals and refusals.pop()
    source = add(wordpress.url, interval_minutes=600)
    assert (source.health, source.due_at, source.articles_added) == ("failing", source.retry_at, 4)
    assert poll(report=lambda share: None).health == "healthy"
    assert (live(), refusals) == (titles(wordpress), [])


def test_pages_shrink_to_what_the_server_and_the_limit_allow(wordpress, configure):
    configure(fetch_private_networks="127.0.0.1", fetch_megabytes=1)
    wordpress.cap, wordpress.ignores_fields = 100, True
    wordpress.fault = lambda query: int(query.get("per_page", 0)) > 20 and Reply(status=400)
    for post in wordpress.posts.values():
        post["text"] = " " * 90_000
    assert add(wordpress.url).health == "healthy"
    assert live() == titles(wordpress)


def test_a_post_that_breaks_the_server_holds_up_no_other(wordpress):
    def fault(query):
        return "_embed" in query and "7" in query["include"].split(",") and Reply(status=500)

    wordpress.fault = fault
    source = add(wordpress.url)
    assert source.last_error == "lists post 7, which answered with status 500"
    assert (source.health, len(live()), source.archive.read) == ("troubled", 11, 11)


@pytest.mark.slow
def test_posts_that_are_counted_but_hidden_cause_one_sweep(web, wordpress):
    wordpress.hidden = {6}
    add(wordpress.url)
    web.visits.clear()
    poll()
    assert (live(), len(web.visits)) == (titles(wordpress), 3)


def test_a_site_that_is_down_or_empty_loses_nothing(web):
    (cms := WordPress(web)).write(1, 2)
    add(cms.url)
    nothing = Reply("[]", headers=JSON | {"X-WP-Total": "0", "X-WP-TotalPages": "0"})
    for answer in (Reply(status=503), Reply(status=404, headers=JSON), Reply("<html>"), nothing):
        cms.fault = lambda query, answer=answer: answer
        assert (poll().health, live()) == ("failing", ["Post 1", "Post 2"])
    cms.fault, cms.hidden = lambda query: None, {1}
    assert (poll().health, live()) == ("healthy", ["Post 1", "Post 2"])


def test_a_post_that_gets_a_password_is_withdrawn(web):
    (cms := WordPress(web)).write(1, 2)
    add(cms.url)
    cms.write(1, modified=5)
    cms.posts[1]["password"] = True
    poll()
    assert live() == ["Post 2"]


@pytest.mark.parametrize("claim", ["links", "guids"])
def test_another_hosts_api_changes_none_of_a_sites_articles(web, claim):
    (ours := WordPress(web)).write(1)
    add(ours.url)
    with web_server.running(web_server.Server()) as other:
        (theirs := WordPress(other)).write(1, 2, title="Forged", modified=99)
        setattr(theirs, claim, ours.url)
        add(theirs.url)
        del theirs.posts[1]
        poll()
    assert live() == (["Post 1"] if claim == "links" else ["Forged", "Post 1"])


def test_ghosts_new_key_is_found_and_a_silent_paywall_noticed(web):
    (cms := Ghost(web)).write(1)
    add(cms.url)
    cms.key, cms.posts[1]["visibility"] = "another", "paid"
    assert [poll().health, poll().health] == ["failing", "healthy"]
    assert articles.collection().distinct("access") == ["paywall"]


def test_a_closed_api_gives_way_to_the_feed_until_it_opens(web, newsrec, wordpress):
    links = '<link rel="https://api.w.org/" href="/wp-json/">'
    links += '<link rel="alternate" type="application/rss+xml" href="/feed">'
    web.serve("/", Reply(links, headers=HTML))
    web.serve("/feed", rss(item(title="Post 12", link="/post-12/"), home=web.url))
    wordpress.fault = lambda query: Reply(status=503)
    assert (add(web.url).health, live()) == ("failing", [])
    wordpress.fault = lambda query: Reply(status=401)
    archive = poll().archive
    said = "Its feed, which has only the latest articles; WordPress's API answered with status 401"
    assert (newsrec("feed", "list").endswith(f"\t{said}\n"), live()) == (True, ["Post 12"])
    wordpress.fault = lambda query: None
    archive.found_at -= timedelta(hours=2)
    archive.save()
    poll()
    assert live() == titles(wordpress)


def test_a_new_section_for_all_reaches_the_archive(web):
    (cms := WordPress(web)).write(1)
    add(cms.url)
    add(cms.url, category="City")
    assert articles.collection().distinct("category") == ["City"]


def test_an_import_that_broke_off_goes_on(newsrec, wordpress):
    wordpress.fault = lambda query: query.get("page") == "2" and Reply(status=503)
    assert load_feed(wordpress.url, "UTC", "utf-8", None, print) == Outcome(added=4, rejected=1)
    wordpress.fault = lambda query: None
    assert load_feed(wordpress.url, "UTC", "utf-8", None, print) == Outcome(added=8)
    assert (live(), newsrec("feed", "list")) == (titles(wordpress), "")
