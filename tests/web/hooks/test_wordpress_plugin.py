"""The plug-in on a real WordPress, from its zip to its removal, as an editor and a visitor."""

import os
import re
import subprocess
import sys
import threading
from io import BytesIO
from pathlib import Path

import httpx
import pytest
from django.utils.html import strip_tags
from playwright.sync_api import expect

from newsrec.accounts import keys
from newsrec.storage import articles
from tests.support import wordpress
from tests.support.processes import eventually
from tests.web.widget.hosting import serving

ROOT = Path(__file__).parents[3]
NO_ARTICLE = "not-an-article"
SETTINGS = "/wp-admin/options-general.php?page=newsrec"
# A site with a paywall, a REST API that is closed to visitors, and a shortcode that ends PHP.
SITES_OWN_CODE = """<?php
    add_filter('newsrec_is_paid', fn($paid, $post) => has_tag('premium', $post), 10, 2);
    add_filter('rest_pre_dispatch', fn($answer) => is_user_logged_in() ? $answer : new WP_Error());
    add_shortcode('broken', fn() => exit);
"""
# Each of the admin's pages would load dozens of files, which only the block editor needs.
PLAIN_ADMIN = """<?php
    if (is_admin() && !str_ends_with($_SERVER['SCRIPT_NAME'], '/post-new.php')) {
        add_filter('script_loader_tag', '__return_empty_string');
        add_filter('style_loader_tag', '__return_empty_string');
    }
"""


class Newsrec:
    """The test's site, behind a firewall that refuses one word. It can be made to fail or hang."""

    def __init__(self, site):
        self._application = site.application()
        self.is_down, self.bodies = False, []
        self.answering = threading.Event()
        self.answering.set()

    def __call__(self, environ, start_response):
        if environ["PATH_INFO"].endswith("/hooks/wordpress"):
            self.bodies.append(body := environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"])))
            environ["wsgi.input"] = BytesIO(body)
            self.answering.wait()
            if b"Rude" in body:
                start_response("403 Forbidden", [])
                return []
        if self.is_down:
            start_response("502 Bad Gateway", [])
            return []
        return self._application(environ, start_response)


class Newsroom:
    """A WordPress with its administrator's browser, beside newsrec."""

    def __init__(self, site, blog, browser, newsrec, address):
        self.site, self.blog, self.newsrec, self.address = site, blog, newsrec, address
        self.admin, self.visitor = browser.new_page(), browser.new_page()
        for page in (self.admin, self.visitor):
            page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
        login = {"log": "admin", "pwd": blog.password, "redirect_to": self._nonce_url}
        self._nonce = self.admin.request.post(f"{blog.url}/wp-login.php", form=login).text()

    @property
    def _nonce_url(self):
        return f"{self.blog.url}/wp-admin/admin-ajax.php?action=rest-nonce"

    def save(self, path="posts", method="POST", **fields):
        """Asks the REST API as the block editor does, and returns the id in its answer."""
        answer = self.admin.request.fetch(
            f"{self.blog.url}/wp-json/wp/v2/{path}",
            method=method,
            data=fields,
            headers={"X-WP-Nonce": self._nonce},
        )
        assert answer.ok, answer.text()
        return answer.json().get("id")

    def write_with_block(self, title, list_name, heading):
        """Publishes a post that holds the block from the block editor, and returns its id."""
        page = self.admin
        page.goto(f"{self.blog.url}/wp-admin/post-new.php")
        page.get_by_role("button", name="Close").last.click()
        page.get_by_role("textbox", name="Add title").fill(title)
        page.keyboard.press("Enter")
        page.keyboard.insert_text("/newsrec")
        page.get_by_role("option", name="newsrec picks").click()
        page.get_by_label("List", exact=True).select_option(list_name)
        page.get_by_label("Heading", exact=True).fill(heading)
        id = page.evaluate(_PUBLISH)
        page.goto("about:blank")
        return id

    def connect(self, address, key):
        """Fills in the settings page, and returns what it then says."""
        self.admin.get_by_label("newsrec’s address").fill(address)
        self.admin.get_by_label("Key", exact=True).fill(key)
        with self.admin.expect_navigation():
            self.admin.get_by_role("button", name="Save and test").click()
        return " ".join(self.admin.locator(".settings-error").all_inner_texts())

    def status(self):
        """Returns the words of the settings page, from its heading Sending on."""
        page = self.admin.request.get(self.blog.url + SETTINGS).text()
        return " ".join(strip_tags(page.partition("<h2>Sending</h2>")[2]).split())

    def wait_for(self, *titles, meanwhile=lambda: None):
        """Waits until newsrec's articles that aren't withdrawn have just these titles."""

        def has_them():
            meanwhile()
            live = articles.collection().distinct("title", {"withdrawn_at": {"$exists": False}})
            return set(live) == set(titles)

        eventually(has_them)

    def picks_at(self, path):
        self.site.settle()
        self.visitor.goto(self.blog.url + path)
        titles = self.visitor.locator(".newsrec [part=title]")
        titles.first.wait_for()
        return set(titles.all_inner_texts())

    def try_again(self):
        """Skips the wait that follows a failure. Then any visit starts the next try."""
        self.blog.php("global $wpdb; $wpdb->query($given);", _MAKE_DUE, first=_BARELY)
        httpx.get(f"{self.blog.url}/robots.txt")


_PUBLISH = """async () => {
    wp.data.dispatch("core/editor").editPost({ status: "publish" });
    await wp.data.dispatch("core/editor").savePost();
    return wp.data.select("core/editor").getCurrentPostId();
}"""
_PICTURE = {"post_mime_type": "image/jpeg"}
_BARELY = "define('SHORTINIT', true);"  # no plug-in is loaded, so none sends
_MAKE_DUE = "UPDATE wp_options SET option_value = 0 WHERE option_name = 'newsrec_due'"


@pytest.fixture
def blog():
    if not wordpress.is_installed():
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing("WordPress, its theme, PHP or MariaDB isn't installed")
    with wordpress.running(DISABLE_WP_CRON=True) as blog:
        (folder := blog.root / "wp-content/mu-plugins").mkdir()
        (folder / "site.php").write_text(SITES_OWN_CODE)
        (folder / "plain-admin.php").write_text(PLAIN_ADMIN)
        yield blog
        assert [line for line in blog.log.read_text().splitlines() if "newsrec/" in line] == []


@pytest.fixture
def room(site, blog, browser):
    with serving(newsrec := Newsrec(site)) as server:
        yield Newsroom(site, blog, browser, newsrec, server.origin)
        newsrec.answering.set()


@pytest.mark.boots
def test_picks_follow_a_real_wordpress(room, tmp_path):
    old = room.save(title="Old pier reopens", status="publish")
    room.save(title="Secret plan", content="Secret words.")
    install(room, tmp_path)
    connect(room)
    room.wait_for("Old pier reopens")
    ferry = publish_edit_and_trash(room, old)
    come_through_outages(room, ferry)
    pass_broken_posts(room)
    withdraw_and_schedule(room, old, ferry)
    assert b"Secret" not in b"".join(room.newsrec.bodies)
    keep_a_copy_from_sending(room)
    uninstall(room)


def install(room, folder):
    for file in ROOT.glob("wordpress/**/*.php"):
        subprocess.run(["php", "-n", "-l", file], check=True)
    make = ["make", "wordpress-plugin", f"DIST={folder}", f"PYTHON={sys.executable}"]
    subprocess.run(make, cwd=ROOT, check=True)
    room.admin.goto(f"{room.blog.url}/wp-admin/plugin-install.php?tab=upload")
    room.admin.set_input_files("#pluginzip", folder / "newsrec-wordpress.zip")
    room.admin.get_by_role("button", name="Install Now").click()
    room.admin.get_by_role("link", name="Activate Plugin").click()
    room.admin.locator(".notice").get_by_role("link", name="Settings").click()


def connect(room):
    key, public = keys.create("wordpress", "server"), keys.create("widget", "public")
    assert "not as newsrec does" in room.connect(room.blog.url, key)
    assert "doesn’t know this key" in room.connect(room.address, "nr_wrong")
    assert "needs a server's key" in room.connect(room.address, public)
    room.admin.get_by_label("Under every post").select_option("recommended")
    assert "The connection works" in room.connect(f"{room.address}/", key)
    assert "Paste the key" in room.connect(room.blog.url, "")
    for path in (SETTINGS, "/wp-admin/options.php"):
        assert key not in room.admin.request.get(room.blog.url + path).text()
    forged = room.admin.request.post(room.blog.url + SETTINGS, form={"newsrec_action": "save"})
    assert forged.status == 403


def publish_edit_and_trash(room, old):
    text = 'It sails at nine. [newsrec list="hot" limit="1"]'
    ferry = room.save(title="Ferry returns", content=text, status="publish")
    tram = room.write_with_block("Tram", "hot", 'Hot "now"')
    room.wait_for("Old pier reopens", "Ferry returns", "Tram")
    assert room.picks_at(f"/?p={old}") == {"Ferry returns", "Tram"}
    expect(room.visitor.locator(".newsrec script")).to_have_attribute("data-article", str(old))
    assert room.picks_at("/tram/") == {"Old pier reopens", "Ferry returns"}
    expect(room.visitor.locator(".newsrec h2")).to_have_text(['Hot "now"'])
    assert len(room.picks_at("/ferry-returns/")) == 1
    two = '[newsrec list="latest" limit="1" module="top" not-tag="sport"] [newsrec]'
    room.save("pages", title="About", content=two, status="publish")
    assert len(room.picks_at("/about/")) == room.visitor.locator("[part=pick]").count() == 3
    latest = room.visitor.locator(".newsrec:has([data-module=top][data-not-tag=sport])")
    expect(latest.locator("[part=title]")).to_have_text(["Tram"])
    expect(latest.locator("script")).to_have_attribute("data-article", NO_ARTICLE)

    picture = room.blog.php("return wp_insert_attachment($given, 'ferry.jpg');", _PICTURE)
    section, tag = room.save("categories", name="Sea & sky"), room.save("tags", name="premium")
    parts = {"categories": [section], "tags": [tag], "featured_media": picture}
    room.save(f"posts/{ferry}", title="Ferry & bus", **parts)
    room.save(f"posts/{tram}", "DELETE")
    room.wait_for("Old pier reopens", "Ferry & bus")
    assert room.picks_at(f"/?p={old}") == {"Ferry & bus"}
    article = room.site.get(f"/articles/{ferry}")
    assert (article["category"], article["tags"]) == ("Sea & sky", ["premium"])
    assert (article["author"], article["access"]) == ("admin", "paywall")
    assert article["image_url"] == f"{room.blog.url}/wp-content/uploads/ferry.jpg"
    room.save(f"categories/{section}", name="Harbour")
    eventually(lambda: articles.get(str(ferry))["category"] == "Harbour")
    return ferry


def come_through_outages(room, ferry):
    eventually(lambda: "Posts waiting 0" in room.status())
    room.newsrec.answering.clear()
    room.save(f"posts/{ferry}", title="Ferry is late")
    eventually(lambda: b"Ferry is late" in room.newsrec.bodies[-1])
    room.save(f"posts/{ferry}", title="Ferry is later")
    assert "Last error" not in room.status()  # so neither save waited for the send to time out
    room.newsrec.answering.set()
    room.wait_for("Old pier reopens", "Ferry is later")

    room.newsrec.is_down = True
    room.save(f"posts/{ferry}", title="Ferry docks")
    assert re.search("Posts waiting 1 .* status 502", eventually(lambda: _if_error(room.status())))
    room.newsrec.is_down = False
    room.wait_for("Old pier reopens", "Ferry docks", meanwhile=room.try_again)


def _if_error(status):
    return "Last error" in status and status


def pass_broken_posts(room):
    posts = [{"post_title": title} for title in ("Broken", "Rude", "Bridge")]
    posts[0]["post_content"] = "[broken]"
    publish = "foreach ($given as $post) wp_insert_post($post + ['post_status' => 'publish']);"
    room.blog.php(publish, posts)
    room.wait_for("Old pier reopens", "Ferry docks", "Bridge", meanwhile=room.try_again)
    assert re.search("Rude Not sent: .* status 403.* Broken Not sent: PHP stopped", room.status())


def withdraw_and_schedule(room, old, ferry):
    room.save(f"posts/{ferry}", password="sesame", content="Secret too.")
    room.save(f"posts/{old}", "DELETE", force=True)
    later = room.save(title="Regatta", status="future", date="2099-01-01T00:00:00")
    room.wait_for("Bridge")
    assert b"Regatta" not in b"".join(room.newsrec.bodies)
    room.blog.php("wp_publish_post($given);", later)
    room.wait_for("Bridge", "Regatta")


def keep_a_copy_from_sending(room):
    as_copy = """
        add_filter('option_home', fn() => 'https://staging.bugle.example', 99);
        add_action('http_api_debug', fn() => do_action('called'));
        wp_insert_post(['post_title' => 'Staged', 'post_status' => 'publish']);
        do_action('shutdown');
        return did_action('called');
    """
    assert room.blog.php(as_copy) == 0


def uninstall(room):
    remove = """
        require ABSPATH . 'wp-admin/includes/plugin.php';
        deactivate_plugins('newsrec/newsrec.php');
        uninstall_plugin('newsrec/newsrec.php');
    """
    left = """
        global $wpdb;
        return array_merge(...array_map([$wpdb, 'get_col'], [
            "SHOW TABLES LIKE '%newsrec%'",
            "SELECT option_name FROM wp_options WHERE option_name LIKE '%newsrec%'",
            "SELECT meta_key FROM wp_postmeta WHERE meta_key LIKE '%newsrec%'",
        ]));
    """
    assert room.blog.php(left, first=_BARELY)
    room.blog.php(remove)
    assert room.blog.php(left, first=_BARELY) == []
