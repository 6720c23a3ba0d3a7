"""The whole product as its users run it: real processes, on the embedded stores."""

import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from redis import Redis

from newsrec.base import clock
from newsrec.base.addresses import redis_url
from newsrec.base.config import Config
from newsrec.storage.redis import key
from newsrec_core.time import HOUR
from tests.support import web_server
from tests.support.processes import Installation, eventually
from tests.support.running import check_friends, export, ids, send, serving, stock

pytestmark = pytest.mark.boots

OPENED_LONG_AGO = "UPDATE newsrec_jobrun SET started_at = '2020-01-01 00:00:00' WHERE id = 1"
NIGHT_HAS_BEGUN = "SELECT id FROM newsrec_jobrun WHERE job = 'related' AND status = 'done'"


class TestOnSqlite:
    @pytest.fixture(scope="class")
    @staticmethod
    def installation(tmp_path_factory):
        home = tmp_path_factory.mktemp("home")
        night = {"time_zone": "Asia/Tokyo", "nightly_at": "04:30"}
        return Installation(home, minute_seconds=1, fetch_private_networks="127.0.0.1", **night)

    @pytest.fixture(scope="class")
    @staticmethod
    def http(installation):
        with serving(installation, "--workers", 2) as http:
            yield http

    def test_an_import_shows_at_once_and_two_workers_repeat_nothing(self, installation, http):
        imported = stock(installation, 120, "imported")
        paths = ["/readers/ann/recommended", "/readers/ann/hot"] * 6
        with ThreadPoolExecutor(12) as pool:
            pages = pool.map(lambda path: ids(http, path, category="imported"), paths)
        assert sorted(id for page in pages for id in page) == imported

    def test_a_command_prints_the_port_that_up_was_given(self, installation, http):
        printed = installation.run("key", "create", "blog", "--ghost").stdout
        assert printed.startswith(f"{http.base_url}hooks/ghost\n")

    def test_beat_refreshes_the_hot_values(self, http):
        article = {"title": "Liked", "tags": ["beat"], "published_at": clock.now() - 36 * HOUR}
        http.put("/articles/liked", json=article).raise_for_status()
        send(http, ["ann", "bob"], "liked", "like")
        send(http, ["ann"], "liked", "collect")
        send(http, ["ann", "bob", "cat"], "liked", "read")
        wanted = pytest.approx([(0.6 * 2 + 0.3 + 0.1 * 3) * 10 / 1.5], rel=1e-3)
        eventually(
            lambda: [i["hot_value"] for i in http.get("/hot?tag=beat").json()["items"]] == wanted
        )

    def test_a_surging_article_is_in_a_newcomers_top_three_within_two_seconds(self, http):
        *popular, surging = (f"old{number:03}" for number in range(30))
        old = {"category": "old", "published_at": clock.now() - 80 * HOUR}
        for id in (*popular, surging):
            http.put(f"/articles/{id}", json={"title": id, **old}).raise_for_status()
        for id in popular:
            send(http, [f"fan{number}" for number in range(3)], id, "read")
        send(http, [f"crowd{number}" for number in range(40)], surging, "read")
        time.sleep(2)
        assert surging in ids(http, "/readers/newcomer/recommended")[:3]

    def test_a_rule_acts_within_two_seconds(self, http):
        rule = {"action": "pin", "articles": ["liked"], "surfaces": ["pinned"]}
        http.put("/rules/top", json=rule).raise_for_status()
        time.sleep(2)
        assert ids(http, "/readers/eve/recommended", surface="pinned")[0] == "liked"

    def test_a_write_shows_on_pages_within_two_seconds(self, http):
        path, article = "/articles/https%3A%2F%2Fnews.example%2F%E6%96%B0", {"tags": ["brief"]}
        http.put(path, json={"title": "Brief", **article}).raise_for_status()
        time.sleep(2)
        assert ids(http, "/readers/bob/hot", tag="brief") == ["https://news.example/新"]
        http.delete(path).raise_for_status()
        time.sleep(2)
        assert ids(http, "/readers/cat/hot", tag="brief") == []

    def test_a_new_article_has_a_stored_list_within_a_minute(self, installation, http):
        titles = {"ferry": "Harbour ferry strike ends", "fares": "Harbour ferry fares rise"}
        for id, title in {**titles, "choir": "School choir wins prize"}.items():
            http.put(f"/articles/{id}", json={"title": title}).raise_for_status()
        count = len(export(installation, "articles"))
        with Redis.from_url(redis_url(Config(installation.home))) as redis:
            eventually(lambda: redis.hlen(key("related", "lists")) == count, 60)
        eventually(lambda: ids(http, "/articles/ferry/related", limit=1) == ["fares"])
        send(http, ["dan"], "fares", "read")
        assert "fares" not in ids(http, "/articles/ferry/related", reader_id="dan")

    def test_friends_shares_reach_a_page_an_inbox_and_a_webhook(self, installation, http):
        http.put("/articles/shared", json={"title": "Shared"}).raise_for_status()
        check_friends(installation, http, "shared")

    def test_schedules_the_night_in_its_time_zone(self, installation, http):
        query = """
            SELECT hour, minute, timezone, queue FROM django_celery_beat_periodictask
            JOIN django_celery_beat_crontabschedule AS crontab ON crontab.id = crontab_id
            WHERE task = 'newsrec.tasks.nightly'
        """
        assert eventually(lambda: installation.rows("django", query)) == [
            ("4", "30", "Asia/Tokyo", "batch")
        ]

    def test_queues_an_expiring_task_each_minute_for_a_worker_of_its_own(self, installation, http):
        queues = Redis.from_url(redis_url(Config(installation.home)))
        [worker] = eventually(lambda: installation.named("live worker"))
        worker.suspend()
        try:
            waiting = eventually(lambda: queues.lindex("newsrec:celery:live", 0))
        finally:
            worker.resume()
        assert json.loads(waiting)["headers"]["expires"] is not None
        eventually(lambda: queues.llen("newsrec:celery:live") == 0)

    def test_feeds_are_polled_while_the_night_runs(self, installation, http):
        site = Config(installation.home)
        with (
            web_server.running(web_server.Server()) as server,
            Redis.from_url(redis_url(site)) as redis,
            redis.lock(key("leases", "job:portraits")),  # which the night then waits for
        ):
            installation.rows("django", OPENED_LONG_AGO)  # so that it owes a night
            eventually(lambda: installation.rows("django", NIGHT_HAS_BEGUN))
            feed = server.serve("/feed", web_server.rss(web_server.item(title="Polled")))
            installation.call("feed", "add", feed, "--category", "polled")
            eventually(lambda: ids(http, "/hot", category="polled"))


class TestTheDemo:
    @pytest.fixture(scope="class")
    @staticmethod
    def installation(tmp_path_factory):
        return Installation(tmp_path_factory.mktemp("demo"))

    @pytest.fixture(scope="class")
    @staticmethod
    def running(installation):
        with installation.up(command="demo") as running:
            yield running

    def test_a_click_changes_the_next_page(self, running, browser):
        page = browser.new_page()
        page.goto(running.url)
        assert "fictional and model-written" in page.get_by_role("banner").inner_text()
        before = page.locator(".card .category").all_text_contents()
        sections = page.get_by_role("navigation", name="Sections").get_by_role("link")
        category = min(sections.all_inner_texts()[:-1], key=before.count)
        liked = set()
        for place in range(3):
            sections.get_by_text(category).click()
            page.locator("#list .card a").nth(place).click()
            page.get_by_role("button", name="Like").click()
            page.get_by_role("button", name="Like", pressed=True).wait_for()
            liked.add(page.locator("h1").inner_text())
        page.goto(running.url)
        after = page.locator(".card .category").all_text_contents()
        assert (len(before), len(after), len(liked)) == (12, 12, 3)
        assert after.count(category) > before.count(category)
        assert not liked & set(page.get_by_role("heading").all_inner_texts())
        assert "Traceback" not in running.output

    def test_ctrl_c_leaves_no_process(self, installation, running):
        """The last in its class, since it ends the site. `serving` checks the same of SIGTERM."""
        assert {"mongod", "redis-server"} <= {each.name() for each in installation.processes()}
        running.process.send_signal(signal.SIGINT)
        assert running.process.wait(20) == 0
        assert installation.processes() == []
