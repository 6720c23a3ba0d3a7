"""An editor sends breaking news."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from newsrec.audit.entries import COMMAND_LINE
from newsrec.models import StoredRule
from newsrec.policy.tuning import tune
from newsrec.rules import saving
from tests.notifications.push.workers import inbox
from tests.web.desk.staff import audit_trail, number_of, words_of


def test_an_editor_sends_an_article_once_and_the_trail_says_so(site, eve):
    site.profile("ann")
    site.publish("fire", title="Fire at the docks")
    site.settle()
    assert "Fire at the docks just now Send to all" in eve.reads("breaking/")
    assert "on its way" in words_of(eve.post("breaking/", article="fire"))
    assert inbox(site, "ann") == [("fire", [])]
    assert "sent before" in words_of(eve.post("breaking/", article="fire"))
    assert "Send to all" not in eve.reads("breaking/", article="fire")
    assert sum("sent as breaking news" in entry for entry in audit_trail("article")) == 1
    assert eve.post("breaking/", article="unknown").status_code == 400


@pytest.mark.parametrize(
    ("scopes", "reached"),
    [
        ([{}], []),
        ([{"surfaces": ["push"]}], []),
        ([{"subscriber": True}, {"subscriber": False}], []),
        ([{"subscriber": True}], ["bob"]),
        ([{"regions": ["North"]}], ["bob"]),
        ([{"surfaces": ["app"]}], ["ann", "bob"]),
        ([{"lists": ["hot"]}], ["ann", "bob"]),
    ],
)
def test_the_desk_says_what_exclusions_will_do(site, eve, scopes, reached):
    site.profile("ann", subscriber=True, region="North")
    site.profile("bob")
    site.publish("fire", title="Fire at the docks")
    for place, scope in enumerate(scopes):
        rule = StoredRule(name=f"legal {place}", action="exclude", articles=["fire"], **scope)
        saving.save(COMMAND_LINE, rule)
    site.settle()
    assert ("Send to all" in eve.reads("breaking/", article="Fire at the docks")) == bool(reached)
    said = words_of(eve.post("breaking/", article="fire"))
    assert [reader for reader in ("ann", "bob") if inbox(site, reader)] == reached
    assert ("on its way" in said, "“legal 0”" in said) == (bool(reached), len(reached) < 2)


def test_what_was_refused_can_be_sent_once_nothing_stops_it(site):
    site.profile("ann")
    site.publish("fire")

    def send():
        return site.http.post("/breaking", json={"article_id": "fire"})

    site.http.put("/rules/legal", json={"action": "exclude", "articles": ["fire"]})
    assert (send().status_code, "“legal”" in send().json()["detail"]) == (400, True)
    site.http.delete("/rules/legal")
    for setting in ("push_budget", "push_window_hours"):
        tune(COMMAND_LINE, {setting: "0"})
        assert setting.upper() in send().json()["detail"]
        tune(COMMAND_LINE, {setting: ""})
    assert send().json()["sent"]
    assert inbox(site, "ann") == [("fire", [])]


def test_a_copy_of_what_was_sent_is_not_said_to_go(site, eve):
    site.publish("fire")
    site.publish("wire")
    site.settle()
    eve.post("breaking/", article="fire")
    eve.post(f"articles/{number_of('wire')}/regroup/", bond="copy_of", other="fire")
    assert "sent before" in words_of(eve.post("breaking/", article="wire"))


def test_the_pages_queries_do_not_grow_with_its_offers(site, eve):
    def queries():
        with CaptureQueriesContext(connection) as made:
            eve.get("/desk/breaking/")
        return len(made)

    site.stock(1)
    queries()  # which loads the rules
    for_one = queries()
    site.stock(19, "b")
    assert queries() == for_one
