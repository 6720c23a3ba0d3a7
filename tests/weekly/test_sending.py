"""Who gets the weekly mail and when, through a real SMTP server."""

import email
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from newsrec.base import clock
from newsrec.base.time import as_time
from newsrec.models import Experiment, Member, WeeklyRecipient
from newsrec.weekly.jobs import WEEKLY_MAIL
from newsrec_core.time import DAY, HOUR, MINUTE
from tests.reports.asking import event
from tests.support.smtp import HANG_UP
from tests.web.desk.staff import words_of

TOKYO = ZoneInfo("Asia/Tokyo")


@pytest.fixture
def monday(site, inbox, pass_time, configure):
    """It is 06:00 on a Monday in the site's zone."""
    configure(mail_url="smtp://127.0.0.1")
    day = datetime.now(TOKYO).replace(hour=6, minute=0, second=0)
    pass_time(as_time(day + timedelta(7 - day.weekday())) - clock.now())
    with timezone.override(TOKYO):
        yield


def subscribe(person, address):
    return person.post("weekly/", own="", email=address)


def add(admin, address, editions=""):
    return admin.post("weekly/", other="", **{"other-email": address, "other-editions": editions})


def press(person, button, address):
    number = WeeklyRecipient.objects.get(email=address).pk
    return person.post(f"weekly/{number}/", **{button: ""})


def texts(inbox):
    return {mail["To"]: mail.get_body(["plain"]).get_content() for mail in inbox}


def test_it_goes_once_from_monday_morning_however_late(
    site, ada, inbox, monday, pass_time, roll_up
):
    site.publish("one", title="Fish & chips, 1 < 2", url="https://paper.example/one")
    site.send(event("ann", "one", ago=7 * HOUR), event("bob", "one", ago=5 * HOUR))
    subscribe(ada, "Ada@example.com")
    add(ada, "ada@example.com")
    assert (WEEKLY_MAIL.run().outcome, inbox) == ("No mail was due", [])
    pass_time(HOUR + MINUTE)
    assert WEEKLY_MAIL.run().outcome == "It waits for the reports to catch up"
    roll_up()
    for _ in range(2):
        WEEKLY_MAIL.run()
    [mail] = inbox
    assert mail["Subject"].endswith(": 1 read")  # Bob's was on this Monday
    assert "1 < 2" in texts(inbox)["ada@example.com"]
    assert "1 &lt; 2" in mail.get_body(["html"]).get_content()
    assert "Last week’s was sent." in ada.reads("weekly/")
    pass_time(16 * DAY)  # the site was down for two Mondays
    for _ in range(2):
        WEEKLY_MAIL.run()
    assert len(inbox) == 2


@pytest.mark.parametrize(
    ("step", "reply", "first", "later"),
    [
        ("MAIL", "451 4.3.0 Try later", [], ["a@example.com", "b@example.com"]),
        ("a@example.com", "550 5.1.1 No such user", ["b@example.com"], ["b@example.com"]),
        ("DATA", HANG_UP, [], []),
    ],
)
def test_only_what_plainly_may_still_go_is_tried_again(
    ada, inbox, monday, pass_time, step, reply, first, later
):
    for name in "ab":
        add(ada, f"{name}@example.com")
    pass_time(DAY)
    inbox.replies[step] = reply
    assert (WEEKLY_MAIL.run().status, inbox.recipients()) == ("failed", first)
    inbox.replies.clear()
    assert (WEEKLY_MAIL.run().status, inbox.recipients()) == ("done", later)


def test_each_gets_only_their_editions_and_only_while_they_are_at_the_desk(
    site, ada, person, inbox, monday, pass_time, roll_up
):
    site.publish("polar", editions=["North"])
    site.publish("tropic", editions=["South"])
    site.send(event("ann", "polar", ago=DAY), event("ann", "tropic", ago=DAY))
    nan = person("nan", "admin", editions=["North"])
    vic, lea = person("vic", "viewer"), person("lea", "viewer")
    add(ada, "chief@example.com")
    add(nan, "north@example.com")
    assert "only your own editions" in words_of(add(nan, "south@example.com", "South"))
    assert add(vic, "friend@example.com").status_code == 403
    for each in (vic, lea):
        subscribe(each, f"{each.user.username}@example.com")
    assert {press(each, "remove", "chief@example.com").status_code for each in (nan, vic)} == {404}
    assert "chief@" not in nan.reads("weekly/") + vic.reads("weekly/")
    Member.objects.filter(user=vic.user).update(editions=["South"])
    lea.user.is_active = False
    lea.user.save()
    pass_time(2 * HOUR)
    roll_up()
    WEEKLY_MAIL.run()
    assert {to: ("polar" in text, "tropic" in text) for to, text in texts(inbox).items()} == {
        "chief@example.com": (True, True),
        "north@example.com": (True, False),
        "vic@example.com": (False, True),
    }


def test_sending_now_says_what_happened_and_a_second_press_sends_nothing(eve, inbox, monday):
    assert "valid email" in words_of(subscribe(eve, "eve@example.com\nBcc: x@example.com"))
    subscribe(eve, "eve@example.com")
    inbox.replies["MAIL"] = "451 4.3.0 Try later"
    assert "It wasn’t sent" in words_of(press(eve, "send", "eve@example.com"))
    inbox.replies = {"eve@example.com": "550 5.1.1 No such user"}
    refused = press(eve, "send", "eve@example.com")
    assert "It wasn’t sent" in words_of(refused) and "550" in words_of(refused)
    assert 'value="eve@example.com"' in refused.text
    inbox.replies.clear()
    assert "It was sent to eve@" in words_of(press(eve, "send", "eve@example.com"))
    assert "so no other did" in words_of(press(eve, "send", "eve@example.com"))
    assert len(inbox) == 1
    assert "You don’t get it yet" in words_of(press(eve, "remove", "eve@example.com"))


def test_with_no_server_it_can_be_read_and_downloaded(site, eve, roll_up):
    site.stock(1)
    site.send(("ann", "a000", "read"))
    roll_up()
    page = eve.reads("weekly/", latest="")
    assert "No mail server is set" in page and "Articles were read 1 time" in page
    subscribe(eve, "eve@example.com")
    assert "only written to a file" in words_of(press(eve, "send", "eve@example.com"))
    draft = email.message_from_bytes(eve.get("weekly/download/", latest="").content)
    assert (draft["To"], draft.get_content_type()) == (None, "multipart/alternative")


def test_one_press_starts_the_holdback_and_another_can_follow_it(site, ada):
    assert "Start a holdback" in ada.reads("weekly/")
    assert "% of readers the hot list in place of personal picks?" in ada.get("weekly/").text
    assert "The holdback is running" in words_of(ada.post("weekly/holdback/"))
    assert "There is a holdback already" in words_of(ada.post("weekly/holdback/"))
    site.http.post(f"/experiments/{Experiment.objects.get().name}/stop").raise_for_status()
    ada.post("weekly/holdback/")
    assert sorted(each.state for each in Experiment.objects.all()) == ["running", "stopped"]
