"""Changing a subscription's address, and ending it."""

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test import Client

from newsrec.base import clock
from newsrec.models import Subscription
from newsrec.notifications.highlights.subscriptions import CONFIRM_WITHIN
from newsrec.notifications.jobs import HIGHLIGHTS
from newsrec_core.time import MINUTE
from tests.support.stores import stores_with
from tests.web.app.readers import Reader


@pytest.fixture
def ask(site, inbox):
    """Gives an address, and returns its link to confirm by."""

    def put(email, reader="ann"):
        site.http.put(f"/readers/{reader}/highlights", json={"email": email}).raise_for_status()
        return inbox.links()[0] if inbox else None

    return put


def press(link):
    return Client().post(link)


def subscribed():
    return dict(Subscription.objects.exclude(confirmed_at=None).values_list("reader_id", "email"))


def test_highlights_go_to_the_old_address_until_the_new_one_confirms(site, inbox, morning, ask):
    link = ask("new@example.com")
    hers = site.get("/readers/ann/highlights")
    assert (hers["email"], hers["confirmed"]) == ("new@example.com", False)
    assert hers["active_email"] == "ann@example.com"
    assert (morning(), inbox[-1]["To"]) == ("1 sent", "ann@example.com")
    assert [press(link).status_code for _ in range(2)] == [200, 200]
    assert (morning(), inbox[-1]["To"]) == ("1 sent", "new@example.com")


def test_a_mistyped_address_is_forgotten_and_the_confirmed_one_stays(site, morning, ask, pass_time):
    link = ask("typo@example.com")
    pass_time(CONFIRM_WITHIN + MINUTE)
    assert press(link).status_code == 404
    HIGHLIGHTS.run()
    assert site.get("/readers/ann/highlights")["confirmed"]
    assert (subscribed(), stores_with("typo@")) == ({"ann": "ann@example.com"}, set())


def test_giving_the_confirmed_address_again_takes_the_change_back(inbox, morning, ask):
    link = ask("typo@example.com")
    ask("ann@example.com")
    assert (len(inbox), press(link).status_code) == (1, 404)
    assert subscribed() == {"ann": "ann@example.com"}


def test_asking_twice_leaves_the_first_link_working(ask):
    first, _ = ask("ann@example.com"), ask("ann@example.com")
    press(first)
    assert subscribed() == {"ann": "ann@example.com"}


def test_a_merge_keeps_a_confirmed_address_over_an_unconfirmed_one(site, morning, ask):
    ask("typo@example.com", "anna")
    site.http.post("/readers/anna/merge", json={"from": "ann"}).raise_for_status()
    assert subscribed() == {"anna": "ann@example.com"}


def test_the_old_address_cannot_confirm_the_new_one(inbox, morning, ask):
    morning()
    leave = inbox.links()[-1]
    ask("other@example.com")
    assert press(leave.replace("leave", "confirm")).status_code == 404


def test_a_change_of_address_outlives_a_bounce_of_the_old_one(inbox, morning, ask):
    link = ask("new@example.com")
    inbox.replies["ann@example.com"] = "550 5.1.1 User unknown"
    assert morning() == "1 bounced"
    press(link)
    assert (morning(), inbox[-1]["To"]) == ("1 sent", "new@example.com")


@pytest.mark.parametrize(
    "since",
    [
        [("new@example.com", "ann")],
        [("new@example.com", "ann"), ("ann@example.com", "ann")],
        ["leave", ("ann@example.com", "ann")],
        ["leave", ("ann@example.com", "ann-elsewhere")],
    ],
)
def test_an_older_mails_link_still_unsubscribes(inbox, morning, ask, since):
    morning()
    leave = inbox.links()[-1]
    for step in since:
        press(leave if step == "leave" else ask(*step))
    asking = Reader().open(leave)
    assert subscribed() and "Stop the highlights?" in asking.text and "new@" not in asking.text
    assert all("You are unsubscribed" in press(leave).text for _ in range(2))
    assert subscribed() == {}


def test_a_link_ends_only_the_subscription_that_its_address_has_now(inbox, morning, ask):
    morning()
    leave = inbox.links()[-1]
    press(ask("new@example.com"))
    press(ask("ann@example.com", "bob"))
    press(leave)
    assert subscribed() == {"ann": "new@example.com"}


def test_an_unknown_link_does_not_claim_to_have_unsubscribed(morning):
    answer = press(f"/highlights/{'0' * 32}/leave")
    assert (answer.status_code, "You are unsubscribed" in answer.text) == (404, False)


@pytest.mark.slow
def test_a_link_from_before_the_upgrade_outlives_a_change_of_address(site, ask):
    before = [("newsrec", "0013_journal")]
    old = MigrationExecutor(connection).migrate(before).apps
    try:
        times = {"asked_at": 1, "confirmed_at": 2, "next_at": clock.now()}
        old.get_model("newsrec", "Subscription").objects.create(
            reader_id="ann", email="ann@example.com", hour=7, language="en", token="old", **times
        )
        old.get_model("newsrec", "Mailing").objects.create(reader_id="ann", time=3, articles=[])
    finally:
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())
    upgraded = site.get("/readers/ann/highlights")
    assert (upgraded["confirmed"], upgraded["language"]) == (True, "en")
    assert Subscription.objects.get().asked_in == []  # English was the default, and picks nothing
    press(ask("new@example.com"))
    press(ask("ann@example.com", "bob"))
    press("/highlights/old/leave")
    assert subscribed() == {"ann": "new@example.com"}


@pytest.mark.parametrize("by_signal", [False, True])
def test_a_reader_unsubscribes_with_profiling_off(site, inbox, by_signal):
    ann, typed = Reader(), {"email": "ann@example.com", "hour": "7", "timezone": "UTC"}
    ann.press(ann.open("/you/highlights"), "Subscribe", **typed)
    press(inbox.links()[0])
    if by_signal:
        ann.client.defaults["HTTP_SEC_GPC"] = "1"
    else:
        ann.choose("off")
    page = ann.open("/you/highlights")
    assert "You are subscribed as ann@example.com" in page.text
    assert ("No highlights are sent" in page.text) != by_signal
    assert ann.post("/you/highlights", **typed).status == 403
    assert all("You aren’t subscribed" in ann.press(page, "Unsubscribe").text for _ in range(2))
    assert not Subscription.objects.exists()
