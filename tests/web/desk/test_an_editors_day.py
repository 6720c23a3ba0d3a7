"""The desk in Chromium, under a path prefix."""

import re

import pytest
from django.contrib.auth import authenticate
from playwright.sync_api import expect

from newsrec.base.config import config
from newsrec.models import Experiment, Member
from newsrec.storage import mongo
from tests.web.app.browsing import served_under_a_prefix
from tests.web.desk.staff import audit_trail


class Tab:
    def __init__(self, browser, origin):
        self.page = browser.new_page(viewport={"width": 1400, "height": 900})
        self.page.set_default_timeout(20_000)
        self.harm = []
        self.page.on("pageerror", self.harm.append)
        self.page.on("request", lambda r: r.url.startswith(origin) or self.harm.append(r.url))
        self.page.on("response", lambda r: r.status in (404, 500) and self.harm.append(r.url))
        self.page.on("dialog", lambda dialog: dialog.accept())

    def go(self, words):
        """By a link or a button."""
        named = re.compile(rf"^(\w+ )?{re.escape(words)}( arrow_forward)?$")  # an icon may be text
        target = self.page.get_by_role("link", name=named).or_(
            self.page.get_by_role("button", name=named)
        )
        with self.page.expect_event("load"):
            target.last.click()

    def fill(self, **by_name):
        for name, value in by_name.items():
            field = self.page.locator(f"[name='{name}']").first
            is_choice = field.evaluate("field => field.tagName") == "SELECT"
            (field.select_option if is_choice else field.fill)(value)

    def shows(self, words):
        expect(self.page.locator("#main")).to_contain_text(words)


@pytest.fixture
def tab(eve, browser, configure, settings):
    """Signed in as an editor."""
    eve.user.set_password("correct horse")
    eve.user.save()
    with served_under_a_prefix(configure, settings):
        tab = Tab(browser, config().address)
        tab.page.goto(f"{config().address}desk/")
        tab.fill(username="eve", password="correct horse")
        tab.go("Log in")
        yield tab
        tab.page.context.close()
    assert tab.harm == []


def test_a_story_from_writing_to_withdrawal(site, tab, roll_up):
    expect(tab.page.get_by_role("alert")).to_contain_text("No event has arrived yet")
    ids = site.stock(40, category="Sport")
    site.page("ann", limit=1)
    site.send(*(("bob", id, "read") for id in ids[:20]))

    tab.go("Articles")
    tab.go("Write an article")
    tab.fill(title="Bridge shut", id="bridge")
    tab.page.get_by_role("textbox", name="Body").press_sequentially("One.\nTwo.")
    tab.fill(category="Sport", published_at="2024-03-30T18:05")
    tab.go("Save")
    site.settle()
    tab.go("Why isn’t it showing?")
    tab.shows("For a newcomer, it is not shown")

    tab.go("Boost or pin it")
    expect(tab.page.get_by_label("Strength")).to_be_hidden()
    tab.fill(name="Lead")
    tab.go("Preview")
    tab.shows("100% of pages would change")
    tab.go("Save this rule")
    site.settle()
    assert site.ids("ann")[0] == "bridge"
    site.send(("ann", "bridge", "read"))
    roll_up()

    tab.go("Bridge shut")
    tab.shows("Served 1")
    tab.go("Edit")
    site.publish("bridge", title="Bridge shut", body="One.\n\nTwo.", author="The wire")
    tab.fill(title="Bridge shut for a week")
    tab.go("Save")
    tab.shows("This article changed while you were editing")
    tab.go("Save")
    tab.shows("The wire")
    tab.go("Correct")
    tab.fill(value="It is a week, not a month.")
    tab.go("Correct 1 article")
    tab.go("Withdraw")
    tab.go("Withdraw 1 article")
    tab.shows("1 read it")

    tab.go("Audit trail")
    tab.shows("title: Bridge shut → Bridge shut for a week")
    verbs = [line.split()[1] for line in audit_trail("article") if line.startswith("eve")]
    assert verbs == ["added", "edited", "corrected", "withdrew"]
    tab.go("Overview")
    expect(tab.page.get_by_role("img", name="Pages")).to_be_visible()


def test_a_file_is_uploaded_and_its_articles_changed_in_bulk(site, tab):
    tab.go("Upload")
    content = b"id,title,category\n1,Tram,City\n2,Cup,Sport\n3,Derby,Sport\n4,,Sport\n"
    file = {"name": "news.csv", "mimeType": "text/csv", "buffer": content}
    tab.page.get_by_label("File*").set_input_files(file)
    tab.go("See what it would do")
    tab.shows("3 to add")
    tab.go("Import all but the rejected")
    site.settle()

    tab.fill(section="sport")
    tab.go("Filter")
    tab.page.get_by_label("Tick all on this page").check()
    tab.fill(do="expire")
    tab.go("For the ticked")
    tab.go("Expire 2 articles")
    site.settle()
    assert site.ids("ann") == ["1"]

    tab.go("Rules")
    tab.go("A new rule")
    finder = tab.page.get_by_label("Add a recent article by its headline")
    assert finder.evaluate("field => field.list.querySelector('[value=\"1\"]').text") == "Tram"
    finder.fill("1")
    finder.blur()
    expect(tab.page.locator("[name=articles]")).to_have_value("1")

    tab.go("Preview a layout")
    tab.go("Add a module")
    expect(tab.page.get_by_label("Related to").last).to_be_hidden()
    tab.fill(**{"5-list": "related", "5-article_id": "2", "1-name": "splash"})
    tab.page.get_by_label("Related to").last.press("Enter")
    expect(tab.page.locator("#module-1")).to_contain_text(re.compile("splash.*Tram", re.S))


def test_few_articles_are_held_back_unless_the_editor_says_otherwise(tab):
    tab.go("Experiments")
    tab.go("A new experiment")
    tab.fill(name="pieces", kind="article")
    tab.go("Start")
    assert [arm.share for arm in Experiment.objects.get().plan.arms] == [0.05, 0.95]


def test_double_clicks_and_reloads_on_a_slow_network(site, eve, tab):
    page, posts = tab.page, []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    Member.objects.filter(user=eve.user).update(role="admin")
    network = page.context.new_cdp_session(page)
    slow = {"offline": False, "latency": 300, "downloadThroughput": -1, "uploadThroughput": -1}

    tab.go("Articles")
    tab.go("People")
    tab.fill(username="kim")
    network.send("Network.emulateNetworkConditions", slow)
    press = "button => { button.click(); setTimeout(() => button.click(), 100) }"
    page.get_by_role("button", name="Add them").evaluate(press)
    password = page.locator(".secret").inner_text()
    network.send("Network.emulateNetworkConditions", slow | {"latency": 0})
    page.reload()
    assert page.locator(".secret").inner_text() == password
    assert authenticate(username="kim", password=password)
    assert (len(posts), audit_trail("person")) == (3, ["eve added person kim"])

    site.http.put("/experiments/new", json={"arms": [{"name": n, "share": 0.5} for n in "ab"]})
    page.goto(f"{config().address}desk/experiments/{Experiment.objects.get().pk}/")
    tab.go("Pause")
    page.get_by_role("button", name="Resume").hover()
    page.mouse.down(click_count=2)  # the rest of a double click, once the next page has come
    page.mouse.up(click_count=2)
    tab.go("Experiments")
    assert Experiment.objects.get().state == "paused"


def test_back_and_save_again_publishes_no_second_article(site, tab):
    tab.page.goto(f"{config().address}desk/articles/new/")
    tab.fill(title="Brigde shut")
    tab.go("Save")
    tab.page.go_back()
    tab.shows("Edit an article")
    tab.fill(title="Bridge shut")
    tab.go("Save")
    assert [each["title"] for each in mongo.database().articles.find()] == ["Bridge shut"]
