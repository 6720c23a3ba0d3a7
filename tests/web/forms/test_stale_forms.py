"""Every form that edits something, saved from a page that was opened before another change."""

import pytest
from django.contrib.auth.models import User

from newsrec.audit.entries import COMMAND_LINE
from newsrec.models import Experiment, FeedSource, Member, StoredRule, Tuning
from newsrec.rules import saving
from tests.web.app.readers import Reader
from tests.web.desk.staff import audit_trail, fields_of, words_of
from tests.web.forms.pressing import button_at, buttons_at

ARMS = [{"name": "old", "share": 0.5}, {"name": "new", "share": 0.5}]
UNTICKED = []
# Each page, its button, what is saved in another tab meanwhile, and what is typed on the old page.
DESK = {
    "settings/": ("Save", {"fresh_share": "0.2", "aim": "clicks"}, {"push_budget": "2"}),
    "people/{person}/": ("Save", {"active": UNTICKED, "role": "viewer"}, {"editions": "north"}),
    "feeds/{feed}/": ("Save", {"interval_minutes": "60"}, {"category": "Sport"}),
    "experiments/{experiment}/edit/": ("Save", {"traffic": "50.0"}, {"note": "Why"}),
    "rules/{rule}/edit/": (
        "Save",
        {"tags": "a\r\nb", "lists": "hot", "ends_at": "2999-01-01T10:00:00"},
        {"note": "Why"},
    ),
    "articles/1/edit/": ("Save", {"summary": "New"}, {"title": "Newer"}),
}
APP = [
    ("/you", "Save details", {"age": "30"}, {"gender": "female"}),
    ("/you", "Save languages", {"languages": "es"}, {}),
    ("/you", "Save these choices", {"shares_activity": "on"}, {"name": "Ann"}),
    ("/notifications", "Save details", {"notifications": UNTICKED}, {"timezone": "Asia/Tokyo"}),
    ("/you/highlights", "Subscribe", {"email": "new@example.com"}, {"hour": "5"}),
]


@pytest.fixture
def named(site):
    site.stock(1)
    saving.save(COMMAND_LINE, rule := StoredRule(name="top", action="pin", articles=["a000"]))
    site.http.put("/experiments/test", json={"arms": ARMS}).raise_for_status()
    Member.objects.create(user=(user := User.objects.create(username="kim")), role="editor")
    feed = FeedSource.objects.create(url="https://example.com/feed")
    return {
        "person": user.pk,
        "feed": feed.pk,
        "rule": rule.pk,
        "experiment": Experiment.objects.get().pk,
    }


def tuned():
    return dict(Tuning.objects.values_list("name", "text"))


def shown(button, names):
    return {name: (button.fields.get(name) or [UNTICKED])[0] for name in names}


@pytest.mark.parametrize("page", DESK)
def test_a_stale_page_of_the_desk_keeps_a_colleagues_change(ada, person, named, page):
    (words, theirs, mine), address = DESK[page], f"/desk/{page.format(**named)}"
    stale = button_at(ada.client, address, words)
    assert (
        button_at(person("bea", "admin").client, address, words).press(**theirs).status_code == 302
    )

    saved = stale.press(**mine)
    if saved.status_code == 409:  # an article or a rule first shows what else has changed
        saved = ada.client.post(address, fields_of(saved))

    assert saved.status_code == 302
    assert shown(button_at(ada.client, address, words), theirs | mine) == theirs | mine


@pytest.mark.parametrize(("page", "words", "theirs", "mine"), APP, ids=[each[1] for each in APP])
def test_a_stale_page_of_the_app_keeps_another_tabs_change(site, inbox, page, words, theirs, mine):
    for language in ("en", "es"):
        site.publish(language, language=language)
    site.settle()
    ann = Reader()
    ann.sign_up()
    stale = button_at(ann.client, page, words)
    assert button_at(ann.client, page, words).press(**theirs).status_code == 302

    assert stale.press(**mine).status_code == 302

    now = next(each for each in buttons_at(ann.client, page) if each.to == stale.to)
    assert shown(now, theirs | mine) == theirs | mine


def test_a_field_that_both_changed_is_replaced_only_by_saving_again(ada, person):
    stale = button_at(ada.client, "/desk/settings/", "Save")
    button_at(person("bea", "admin").client, "/desk/settings/", "Save").press(fresh_share="0.2")

    stopped = stale.press(fresh_share="0.3", push_budget="2")

    assert "someone changed this to “0.2”" in words_of(stopped)
    assert tuned() == {"fresh_share": "0.2"}
    ada.post("settings/", **fields_of(stopped))
    assert tuned() == {
        "fresh_share": "0.3",
        "push_budget": "2",
    }


def test_a_form_that_came_back_with_an_error_still_keeps_later_changes(ada, person):
    refused = button_at(ada.client, "/desk/settings/", "Save").press(push_budget="many")
    button_at(person("bea", "admin").client, "/desk/settings/", "Save").press(fresh_share="0.2")
    ada.post("settings/", **fields_of(refused) | {"push_budget": "2"})
    assert tuned() == {
        "fresh_share": "0.2",
        "push_budget": "2",
    }


@pytest.mark.parametrize("opened", [{}, {"opened": "[1"}, {"opened": '{"push_budget": 1}'}])
def test_a_field_that_is_not_sent_stays(ada, opened):
    ada.post("settings/", fresh_share="0.2")
    ada.post("settings/", push_budget="2", **opened)
    assert tuned() == {
        "fresh_share": "0.2",
        "push_budget": "2",
    }


def test_a_paused_experiment_stays_paused_when_it_is_saved(site, ada, named):
    stale = button_at(ada.client, f"/desk/experiments/{named['experiment']}/edit/", "Save")
    site.http.post("/experiments/test/pause").raise_for_status()

    saved = stale.press(note="Looks harmful")

    assert "Saved. It is paused." in words_of(ada.client.get(saved["Location"]))
    for design in ({"arms": ARMS}, {"arms": ARMS}):  # a change, and then none
        assert site.http.put("/experiments/test", json=design).json()["state"] == "paused"
    assert [entry.split()[1] for entry in audit_trail("experiment")] == [
        "started",
        "paused",
        "changed",
        "changed",
    ]
