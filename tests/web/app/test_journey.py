"""A reader's whole journey by keyboard, with axe on every page and markup in every text."""

import json
import re

import pytest
from playwright.sync_api import expect

from newsrec.articles import publishing
from newsrec.storage import articles as stored
from newsrec_core.time import MINUTE
from tests.related.newsroom import publish_topics, take_turn
from tests.support.stores import stores_with
from tests.text.prose import prose
from tests.web.app.browsing import PHONE
from tests.web.app.readers import PASSWORD

MARKUP = '"></title><img src=x id="injected"> & <i id="injected">{0}%s</i>'
PICTURE = "/news/static/newsrec/icon.svg"


@pytest.fixture
def add_piece(site, pass_time):
    """Publishes one more piece of a story that has one."""

    def add(number, **fields):
        pass_time(MINUTE)
        marked = dict.fromkeys(("summary", "category", "publisher", "author"), MARKUP)
        body = f"{MARKUP}\n\n{prose(50 + number, 'arts', event='prize')}"
        piece = {"id": f"prize{number}", "title": f"Prize {number} {MARKUP}", "body": body}
        publishing.publish([piece | marked | {"keywords": [MARKUP], "image_url": PICTURE} | fields])
        take_turn(site)
        pass_time(MINUTE)

    publish_topics(4, published_at=0, category="Old")
    add(0)
    return add


def check(tab):
    assert tab.page.locator("#injected").count() == 0
    tab.assert_sound()


def test_a_stranger_becomes_a_regular_and_then_leaves(new_tab, add_piece, mailoutbox):
    tab = new_tab(permissions=["clipboard-read", "clipboard-write"])
    page = tab.page
    tab.open()
    check(tab)
    for key in ("Tab", "Enter", "Tab"):  # past the masthead, by the skip link
        page.keyboard.press(key)
    expect(tab.headlines.first).to_be_focused()
    expect(tab.headlines.first).to_have_css("outline-style", "solid")

    tab.follow(f"Prize 0 {MARKUP}")
    assert page.title().startswith(f"Prize 0 {MARKUP}")
    for words in ("Like", "Save", "Follow story"):
        tab.button(words).press("Space")
        expect(tab.button(words)).to_have_attribute("aria-pressed", "true")
    for pressed in ("false", "true"):
        tab.button("Follow story").dblclick(delay=100)
        expect(tab.button("Follow story")).to_have_attribute("aria-pressed", pressed)
    tab.button("Share").press("Enter")
    tab.shows("The link is copied.")
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    tab.follow(page.locator(".related a").first)
    tab.button("Not interested").press("Enter")
    tab.shows("You’ll see less like this.")

    add_piece(1, access="paywall", url="https://paper.example/prize")
    add_piece(0, correction=MARKUP)
    tab.follow("Hot")
    tab.shows("Changed since you read it")
    check(tab)
    tab.follow("Following")
    expect(page.get_by_text("Changed since you read it")).to_have_count(0)
    check(tab)
    tab.follow("Saved")
    check(tab)
    tab.follow(tab.headlines)
    expect(page.get_by_role("region", name="New since you read this")).to_contain_text("Prize 1")
    check(tab)
    tab.follow("Search")
    tab.submit("Search", q=f"prize {MARKUP}")
    expect(tab.headlines).to_have_count(2)
    check(tab)
    tab.follow("All sections")
    check(tab)

    tab.follow("Sign in")
    tab.follow("Create an account")
    page.get_by_label(MARKUP).press("Space")
    tab.submit("Create account", email="ann@example.com", password="short")
    check(tab)
    tab.submit("Create account", password=PASSWORD)
    expect(page.get_by_role("region", name="In stories you follow")).to_contain_text("Prize 1")
    tab.follow("Settings")
    tab.follow(page.get_by_role("group", name="Old").get_by_role("button", name="Off"))
    check(tab)
    tab.submit("Sign out")
    tab.follow("Sign in")
    tab.submit("Sign in", email="ann@example.com", password="forgotten")
    check(tab)
    tab.follow("Forgot your password?")
    check(tab)
    tab.submit("Send the link", email="ann@example.com")
    page.goto(re.search(r"http\S+", mailoutbox[0].body)[0])
    check(tab)
    tab.submit("Change password", password="another long walk")
    assert tab.titles() == []  # all that is left is turned off, or stands above as an update

    tab.follow("Your data")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download your data").press("Enter")
    data = json.loads(download.value.path().read_bytes())
    assert {each["type"] for each in data["events"]} >= {"like", "collect", "share", "dislike"}
    tab.follow("Erase your data")
    check(tab)
    tab.submit("Erase everything")
    assert stores_with(data["reader_id"]) == set()
    assert all(response.url.startswith(tab.home) for response in tab.responses)


def test_the_pages_are_sound_on_a_small_phone_in_the_dark_and_in_chinese(site, new_tab, add_piece):
    site.publish("paid", title="电车" * 40, access="paywall", url="/tram", image_url="/gone.png")
    site.publish("retracted", title="x" * 300, retraction=MARKUP)
    site.settle()
    tab = new_tab(**PHONE, color_scheme="dark", locale="zh-CN")
    paid, retracted = (f"articles/{stored.get(id)['number']}" for id in ("paid", "retracted"))
    for path in ("", "sections/old", paid, retracted, "history", "you", "nowhere"):
        tab.open(path)
        expect(tab.page.locator("html")).to_have_attribute("lang", "zh-hans")
        expect(tab.page.locator("img[src='/gone.png']")).to_have_count(0)
        check(tab)
