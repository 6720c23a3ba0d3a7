import json
import sys
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from newsrec import celery
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.fetcher.backoff import backoff, retry_time
from newsrec.models import FeedSource, JobRun
from newsrec.scheduling.queues import LIVE, app
from newsrec.sources.polling.rounds import poll_all, poll_due
from newsrec.storage import articles
from newsrec_core.time import MINUTE
from tests.support.processes import eventually
from tests.support.web_server import (
    Handler,
    Reply,
    Server,
    item,
    news_sitemap,
    redirect,
    rss,
    sitemap_index,
)

Run = Callable[..., str]

FEED = rss(item(title="Ferry returns", link="/ferry", description="It sails."))
PARAGRAPHS = [
    f"On day {day} of its trials the ferry crossed the harbour {day + 4} times, and the crew "
    "reported that both engines ran well despite a strong wind from the west."
    for day in range(1, 4)
]
PAGE = (
    '<html><body><nav><a href="/">Home</a></nav><article>'
    f"{''.join(f'<p>{text}</p>' for text in PARAGRAPHS)}</article></body></html>"
)


def poll_in(minutes: int) -> None:
    poll_due(clock.now() + minutes * MINUTE)


def values(name: str) -> list[str]:
    return sorted(articles.collection().distinct(name))


def test_the_minutes_task_polls_what_is_due_off_the_live_queue(newsrec: Run, web: Server) -> None:
    newsrec("feed", "add", web.serve("/feed", FEED), "--category", "City")
    celery.app.tasks["newsrec.tasks.poll_feeds"]()
    celery.app.tasks["newsrec.tasks.poll_feeds"]()
    assert (values("title"), values("category")) == (["Ferry returns"], ["City"])
    assert web.paths == ["/feed"]
    assert JobRun.objects.earliest("id").outcome.startswith("1 of 1 due sources polled, 0 failed")
    assert app.conf.beat_schedule["newsrec.tasks.poll_feeds"]["options"]["queue"] != LIVE


def test_asks_only_for_changes(newsrec: Run, web: Server) -> None:
    date = "Fri, 01 Mar 2024 11:00:00 GMT"
    url = web.serve("/feed", Reply(FEED, headers={"ETag": '"v1"', "Last-Modified": date}))
    newsrec("feed", "add", url)
    poll_in(1)
    web.serve("/feed", Reply(status=304))
    poll_in(16)
    poll_in(32)
    asked = [(v.headers["If-None-Match"], v.headers["If-Modified-Since"]) for v in web.visits]
    assert asked == [(None, None), ('"v1"', date), ('"v1"', date)]
    assert newsrec("feed", "list").split("\t")[1:] == ["healthy", url, "The Bugle\n"]


def test_an_unchanged_index_does_not_hide_a_changed_sitemap(newsrec: Run, web: Server) -> None:
    index = sitemap_index(web.serve("/news.xml", news_sitemap("a", "/a")))

    def conditional(handler: Handler) -> Reply:
        return Reply(index, 304 if handler.headers["If-None-Match"] else 200, {"ETag": '"1"'})

    newsrec("feed", "add", web.serve("/index.xml", conditional))
    poll_in(1)
    web.serve("/news.xml", news_sitemap("b", "/b"))
    poll_in(16)
    assert values("title") == ["a", "b"]


def test_a_failing_source_backs_off_and_keeps_its_error(newsrec: Run, web: Server) -> None:
    newsrec("feed", "add", web.serve("/feed", Reply(status=500)))
    for minutes in (1, 16, 16):
        poll_in(minutes)
    source = FeedSource.objects.get()
    assert (source.health, source.failures, len(web.visits)) == ("failing", 2, 2)
    web.serve("/feed", FEED)
    poll_in(31)
    [listed] = json.loads(newsrec("feed", "list", "--json"))["items"]
    assert (listed["health"], listed["last_error"]) == ("healthy", "answered with status 500")


def test_backing_off_doubles_up_to_half_a_day() -> None:
    waits = [backoff(timedelta(hours=1), failures) for failures in (1, 2, 3, 5000)]
    assert waits == [timedelta(hours=hours) for hours in (1, 2, 4, 12)]


@pytest.mark.parametrize(
    ("header", "hours"),
    [("7200", 2), ("Fri, 01 Mar 2024 03:00:00 GMT", 3), ("9" * 400, 168), ("soon", None)],
    ids=["seconds", "date", "absurd", "nonsense"],
)
def test_reads_retry_after(header: str, hours: int | None) -> None:
    now = datetime(2024, 3, 1, tzinfo=UTC)
    assert retry_time(header, now) == (hours and now + timedelta(hours=hours))


def test_retry_after_holds_even_against_a_poll_by_hand(newsrec: Run, web: Server) -> None:
    newsrec("feed", "add", web.serve("/feed", Reply(status=429, headers={"Retry-After": "7200"})))
    poll_in(1)
    poll_in(119)
    newsrec("feed", "poll")
    assert len(web.visits) == 1
    poll_in(121)
    assert len(web.visits) == 2


def test_a_slow_or_broken_source_holds_up_no_other(newsrec: Run, web: Server) -> None:
    def slow(handler: Handler) -> Reply:
        eventually(lambda: values("title"), seconds=10)
        return Reply(rss(item(title="Late")))

    urls = [web.serve("/slow", slow), web.serve("/broken", "<html>"), web.serve("/good", FEED)]
    newsrec("feed", "add", *urls)
    with pytest.raises(UserError, match=r"^\S+/broken: is not RSS[^\n]*$"):
        newsrec("feed", "poll")
    assert values("title") == ["Ferry returns", "Late"]


def test_a_host_gets_two_requests_at_a_time(newsrec: Run, web: Server) -> None:
    places = threading.Semaphore(2)

    def busy(handler: Handler) -> Reply:
        if not places.acquire(blocking=False):
            return Reply(status=503)
        time.sleep(0.1)
        places.release()
        return Reply(FEED)

    newsrec("feed", "add", *(web.serve(f"/{number}", busy) for number in range(6)))
    poll_in(1)
    assert [source.health for source in FeedSource.objects.all()] == ["healthy"] * 6


def test_a_source_that_a_round_has_no_time_for_stays_due(newsrec: Run, web: Server) -> None:
    newsrec("feed", "add", web.serve("/feed", FEED))
    assert poll_all(list(FeedSource.objects.all()), seconds=0) == {}
    poll_in(1)
    assert web.paths == ["/feed"]


def test_adds_the_good_sources_of_an_opml_file(newsrec: Run, web: Server, tmp_path: Path) -> None:
    urls = (f"{web.url}/a", "file:///feed.xml", f"{web.url}/b")
    outlines = "".join(f'<outline text="T" xmlUrl="{url}"/>' for url in urls)
    (path := tmp_path / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
    with pytest.raises(UserError, match=r"feed\.xml is not an http"):
        newsrec("feed", "add", path, "--every", 5)
    assert "known" in newsrec("feed", "add", urls[0])
    newsrec("feed", "remove", urls[2])
    kept = FeedSource.objects.values_list("url", "title", "interval_minutes")
    assert (list(kept), web.visits) == ([(urls[0], "T", 5)], [])


def test_full_text_is_read_once_and_outlasts_the_feeds_updates(newsrec: Run, web: Server) -> None:
    web.serve("/ferry", PAGE)
    newsrec("feed", "add", web.serve("/feed", FEED), "--full-text")
    poll_in(1)
    excerpt = "<content:encoded>It sails.</content:encoded>"
    web.serve("/feed", rss(item(excerpt, title="Ferry is back", link="/ferry")))
    poll_in(16)
    assert (values("title"), values("body")) == (["Ferry is back"], ["\n\n".join(PARAGRAPHS)])
    assert web.paths == ["/feed", "/robots.txt", "/ferry", "/feed"]


def test_robots_rules_hold_behind_a_redirect_too(newsrec: Run, web: Server) -> None:
    web.serve("/robots.txt", "User-agent: newsrec\nDisallow: /paid/")
    web.serve("/b", redirect("/paid/b"))
    feed = rss(item(title="a", link="/paid/a"), item(title="b", link="/b"))
    newsrec("feed", "add", web.serve("/feed", feed), "--full-text")
    poll_in(1)
    assert web.paths == ["/feed", "/robots.txt", "/b"]


def test_pages_wait_while_robots_rules_cannot_be_had(newsrec: Run, web: Server) -> None:
    web.serve("/ferry", PAGE)
    web.serve("/robots.txt", Reply(status=503))
    newsrec("feed", "add", web.serve("/feed", Reply(FEED, headers={"ETag": "1"})), "--full-text")
    poll_in(1)
    assert (FeedSource.objects.get().health, values("body")) == ("troubled", [])
    web.serve("/robots.txt", "")
    web.serve("/feed", Reply(status=304))
    poll_in(16)
    assert values("body") == ["\n\n".join(PARAGRAPHS)]


def test_says_how_to_install_full_text(
    newsrec: Run, web: Server, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setitem(sys.modules, "trafilatura", None)
    with pytest.raises(UserError, match=r"\[fulltext\]"):
        newsrec("feed", "add", web.url, "--full-text")
