"""With profiling off a reader can still take things away, and a browser decides for itself."""

import pytest

from newsrec.models import OptOut, ReaderProfile, Subscription
from newsrec.pages import audience
from tests.web.app.readers import Reader
from tests.web.widget.visitors import logged_events

PRESSED = "form[@id='reactions']/button[@aria-pressed='true']"


def turn_off(reader):
    return reader.press(reader.open("/you"), "Turn profiling off")


@pytest.mark.parametrize("account_chose_on", [False, True])
def test_signing_in_from_a_browser_with_profiling_off_leaves_the_account_as_it_was(
    ann, account_chose_on
):
    ann.sign_up()
    if account_chose_on:
        ann.press(turn_off(ann), "Turn the personal feed on")
    library = Reader()
    turn_off(library)
    library.sign_in()
    assert audience.admitted([ann.id]) == [ann.id]
    assert library.data()["profiling"] is account_chose_on
    library.press(library.open("/you"), "Sign out")
    assert library.data()["profiling"] is False


def test_an_account_that_is_made_with_profiling_off_stays_opted_out(ann):
    turn_off(ann)
    ann.sign_up()
    assert OptOut.objects.get().reader_id == ann.id


def test_settings_say_when_mail_is_paused_and_resume_it(site, ann):
    ann.sign_up()
    site.http.put(f"/readers/{ann.id}/opt-out").raise_for_status()
    assert "are paused" in ann.open("/you").text
    assert "are paused" not in ann.press(ann.open("/you"), "Resume them").text
    assert audience.admitted([ann.id]) == [ann.id]


@pytest.mark.parametrize("cause", ["profiling off", "a retraction"])
def test_a_like_a_save_and_a_follow_can_be_undone_where_they_cannot_be_made(site, ann, cause):
    site.stock(1)
    page, buttons = ann.read("a000"), ["Like", "Save", "Follow story"]
    for button in buttons:
        page = ann.press(page, button)
    if cause == "profiling off":
        turn_off(ann)
    else:
        site.publish("a000", retraction="It didn't happen.")
    site.settle()
    page = ann.read("a000")
    assert page.texts(PRESSED) == buttons
    for button in buttons:
        page = ann.press(page, button)
    assert page.all("input[@name='ticket']") == []
    assert (ann.open("/saved").titles(), ann.data()["stories_followed"]) == ([], [])
    kinds = [kind for (kind,) in logged_events("type")]
    assert kinds == ["read", "like", "collect", "unlike", "uncollect"]


def test_with_profiling_off_a_page_left_open_records_nothing_new(site, ann):
    site.stock(1)
    page = ann.read("a000")
    [ticket] = page.all("input[@name='ticket']")
    turn_off(ann)
    for button in ("Like", "Save", "Share", "Follow story", "Not interested"):
        assert ann.press(page, button).status == 403
    assert ann.post("/react", ticket=ticket.get("value"), do="unlike").status == 302
    assert logged_events("type") == [("read",)]


def test_with_profiling_off_choices_and_details_can_be_removed_but_not_made(site, ann):
    site.stock(1, category="City", publisher="Echo")
    ann.choose("up:category:city")
    ann.press(ann.open("/you"), "Save details", age=34, gender="female")
    settings = turn_off(ann)
    assert ann.post("/you/choices", choice="off:category:city").status == 403
    assert ann.post("/you", age=35).status == 403
    settings = ann.press(ann.press(settings, "Normal"), "Remove my age and gender")
    assert not {"Tune topics", "About you"} & set(settings.texts("h2"))
    assert ann.data()["choices"] == []
    assert list(ReaderProfile.objects.values_list("age", "gender")) == [(None, None)]


def test_with_profiling_off_settings_offer_to_unsubscribe(site, ann):
    ann.press(
        ann.open("/you/highlights"), "Subscribe", email="a@example.com", hour=7, timezone="UTC"
    )
    assert Subscription.objects.count() == 1
    settings = turn_off(ann)
    assert settings.link("See or stop notifications") == "/notifications"
    ann.press(settings, "Unsubscribe")
    assert Subscription.objects.count() == 0


def test_with_profiling_off_follows_mutes_and_blocks_can_be_undone(site, ann):
    site.stock(1, publisher="Echo")
    ann.open("/you")
    for action in ("follow", "mute", "block"):
        ann.post("/relate", do=action, handle="publisher:echo")
    turn_off(ann)
    for name, button in [("blocks", "Unblock"), ("mutes", "Unmute"), ("follows", "Unfollow")]:
        assert "Nobody is on this list." in ann.press(ann.open(f"/people/{name}"), button).text
