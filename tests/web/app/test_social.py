"""People, Explore and the inbox in the app."""

import json

import pytest
from playwright.sync_api import expect

from newsrec.base import clock
from newsrec.base.config import config
from newsrec.models import Notification, PushSubscription, ReaderProfile
from newsrec.trends.jobs import TRENDS
from newsrec_core.time import DAY
from tests.notifications.push.receivers import Browser
from tests.notifications.push.workers import like
from tests.social.people import follow, set_up
from tests.support.processes import eventually
from tests.web.app.browsing import PHONE
from tests.web.app.readers import Reader


def named(name, **more):
    reader = Reader()
    reader.press(reader.open("/you"), "Save these choices", name=name, **more)
    return reader


def page_of(reader, name):
    return reader.open(reader.open(f"/people?q={name}").link(name))


def make_a_trend(site):
    site.publish("usual", category="Sport")
    site.publish("comet", title="A comet is seen over the bay", category="Science")
    for article, count, time in (("usual", 40, clock.now() - DAY), ("comet", 12, clock.now())):
        event = {"article_id": article, "type": "read", "time": time, "region": "north"}
        site.send(*({"reader_id": f"r{number}", **event} for number in range(count)))
    site.settle()
    TRENDS.run()


@pytest.mark.slow
def test_a_reader_finds_follows_and_blocks_another_who_sees_only_likes(site, ann):
    site.stock(3)
    bo = named("Bo", shares_activity="on")
    bo.press(bo.read("a000"), "Like")
    bo.press(bo.read("a001"), "Save")
    site.settle()
    assert page_of(ann, "Bo").titles() == []
    page = ann.press(page_of(ann, "Bo"), "Follow")
    assert (page.titles(), "1 follower" in page.text) == (["a000"], True)
    assert bo.id not in page.response.text
    assert ann.open("/following").titles("liked") == ["a000"]
    assert "Liked or shared by Bo" in ann.read("a000").text
    assert [each["account"] for each in ann.data()["social"]["follows"]] == ["Bo"]

    [follower] = bo.open("/people/followers").all("li[@class='person']//a")
    bo.press(bo.open(follower.get("href")), "Block")
    assert ann.open(page.response.request["PATH_INFO"]).status == 404
    assert ann.open("/people?q=Bo").link("Bo") is None
    assert "Liked or shared" not in ann.read("a000").text
    bo.press(bo.open("/people/blocks"), "Unblock")
    assert page_of(ann, "Bo").titles() == ["a000"]
    bo.press(bo.open("/you"), "Save these choices", name="Bo")
    assert page_of(ann, "Bo").titles() == []


def test_an_author_is_followed_and_muted_from_a_byline(site, ann):
    site.stock(2, author="Jo Park", publisher="Echo")
    author = ann.open(ann.read("a000").link("Jo Park"))
    assert "You now follow Jo Park." in ann.press(author, "Follow").text
    assert ann.open("/following").titles("bylines") == ["a001"]
    ann.press(ann.open(ann.read("a000").link("Echo")), "Mute")
    assert ann.open("/").titles() == ann.open("/search?q=a001").titles() == []
    ann.choose("normal:publisher:echo")
    assert ann.open("/").titles() == ["a001"]


def test_a_suggestion_names_its_context_and_can_be_dismissed(site, ann):
    follow(site, f"{ann.id}>b", "b>c")
    set_up(site, "b", name="<b>Bea</b>")
    page = ann.open("/people")
    assert page.texts("li[@class='person']//p") == ["Followed by <b>Bea</b>"]
    assert ann.press(page, "Not now").all("li[@class='person']") == []


def test_forged_handles_and_other_readers_notifications_lead_nowhere(site, ann):
    follow(site, "a>b1", "a>b2")
    like(site, *site.stock(1), "b1", "b2")
    paths = ("/person/1", "/person/1.x", "/person/author:nobody", "/people/contacts")
    assert {ann.open(path).status for path in paths} == {404}
    assert ann.open(f"/notifications/{Notification.objects.get().pk}").texts("h1") == [
        "Notifications"
    ]
    assert Notification.objects.get().opened_at is None
    follow(site, "a>author:x")
    away = ann.post("/relate", handle="author:x", do="follow", back="//elsewhere.example")
    assert away.response["Location"] == "/people"


@pytest.mark.slow
def test_the_inbox_counts_what_is_new_and_leads_to_the_article(site, ann):
    follow(site, f"{ann.id}>b1", f"{ann.id}>b2")
    like(site, *site.stock(1), "b1", "b2")
    assert ann.open("/saved").texts("b[@class='unread']") == ["1"]
    page = ann.open("/notifications")
    assert page.all("b[@class='unread']") == []
    assert ann.open(page.link("a000")).texts("h1") == ["a000"]
    ann.press(page, "Save details", timezone="Asia/Tokyo")
    data = ann.data()
    assert data["profile"]["timezone"] == "Asia/Tokyo" and data["social"]["notifications_off_since"]
    assert data["social"]["notifications"][0]["opened_at"]


def test_signing_out_ends_this_browsers_push(site, ann):
    ann.sign_up()
    browser = Browser("https://push.example/1").subscription
    assert ann.post("/notifications/push", endpoint="https://push.example/1").status == 400
    ann.post("/notifications/push", endpoint=browser["endpoint"], **browser["keys"])
    assert len(ann.data()["social"]["push_subscriptions"]) == 1
    ann.press(ann.open("/you"), "Sign out")
    assert not PushSubscription.objects.exists()


@pytest.mark.parametrize("headers", [{}, {"sec_gpc": "1"}])
def test_explore_works_with_no_history_and_with_no_trend(site, headers):
    site.stock(2)
    assert len(Reader(**headers).open("/explore").titles("hot")) == 2
    make_a_trend(site)
    page = Reader(**headers).open("/explore?region=north")
    assert (page.titles("topics"), page.titles("hot")) == (["Science"], [])
    assert page.titles("stories") == ["A comet is seen over the bay"]


def test_the_pages_are_sound_and_a_browser_subscribes_and_shows_a_push(site, new_tab):
    make_a_trend(site)
    follow(site, "x>b1", "x>b2")
    tab = new_tab(**PHONE, timezone_id="Atlantic/Reykjavik")
    tab.open("explore")
    tab.assert_sound()
    for _ in range(2):
        tab.follow(tab.button("Follow").first)
    like(site, "comet", "b1", "b2")
    tab.open("people/follows")
    tab.assert_sound()
    tab.follow(tab.page.locator(".person a").first)
    tab.assert_sound()

    # Only the push service is stood in for, since a browser's own is on the internet.
    subscription = json.dumps(Browser("https://push.example/1").subscription)
    tab.page.add_init_script(
        f"PushManager.prototype.subscribe = async () => ({{ toJSON: () => ({subscription}) }})"
    )
    tab.page.context.grant_permissions(["notifications"])
    tab.open("notifications")
    tab.button("Notify me on this device").click()
    expect(tab.button("Notify me on this device")).to_have_attribute("aria-pressed", "true")
    tab.assert_sound()
    reader_id = PushSubscription.objects.get().reader.id
    assert ReaderProfile.objects.get(id=reader_id).timezone == "Atlantic/Reykjavik"

    devtools, registered = tab.page.context.new_cdp_session(tab.page), []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda e: registered.extend(e["registrations"])
    )
    eventually(lambda: devtools.send("ServiceWorker.enable") is not None and registered)
    message = json.dumps({"title": "Comet", "body": "Breaking news", "tag": "1", "url": tab.home})
    push = {"origin": config().origin, "registrationId": registered[0]["registrationId"]}
    devtools.send("ServiceWorker.deliverPushMessage", push | {"data": message})
    shown = """async () => {
        const [registration] = await navigator.serviceWorker.getRegistrations();
        return (await registration.getNotifications()).map((each) => each.title);
    }"""
    assert eventually(lambda: tab.page.evaluate(shown)) == ["Comet"]
    tab.button("Notify me on this device").click()
    expect(tab.button("Notify me on this device")).to_have_attribute("aria-pressed", "false")
    assert not PushSubscription.objects.exists()
