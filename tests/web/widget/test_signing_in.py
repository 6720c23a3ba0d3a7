"""A visitor who signs in keeps their history, and the widget carries on with their token."""

import pytest

from newsrec.accounts import keys
from tests.web.widget.visitors import ORIGIN, Visitor, logged_events, logged_pages

READ = {"type": "read", "article_id": "a000"}


@pytest.fixture
def token_for(site):
    def issue(reader, **headers):
        return site.http.post(f"/readers/{reader}/token", headers=headers).json()["token"]

    return issue


def test_the_history_and_the_open_pages_tickets_become_the_readers(site, key, token_for):
    site.stock(3)
    visitor, token = Visitor(key).consent(), token_for("ann")
    visitor.report(READ)
    seen, unseen = ({"type": "impression", "ticket": i["ticket"]} for i in visitor.picks()["items"])
    visitor.report(seen)
    assert [visitor.post("sign-in", token=token).status_code for _ in range(2)] == [204, 204]

    visitor.reader_pass = token
    assert visitor.report(seen, unseen) == {"added": 1, "unchanged": 1}
    picks = visitor.picks()
    assert sorted(item["id"] for item in picks["items"]) == ["a001", "a002"]
    assert visitor.report({"type": "read", "ticket": picks["items"][0]["ticket"]})["added"] == 1
    assert logged_events("reader_id") == [("ann",)] * 4
    assert [page.reader_id for page in logged_pages()] == ["ann", "ann"]
    assert visitor.post("events", reader=token_for("bob"), events=[unseen]).status_code == 400


def test_a_spent_pass_opens_nothing_and_neither_it_nor_a_token_erases(site, key, token_for):
    site.stock(1)
    visitor, token = Visitor(key).consent(), token_for("ann")
    visitor.report(READ)
    visitor.post("sign-in", token=token).raise_for_status()
    refused = [
        visitor.post("picks"),
        visitor.post("events", events=[READ]),
        visitor.post("sign-in", token=token_for("bob")),
        visitor.post("sign-in", token=token, reader=token_for("bob")),
        visitor.post("erase", reader=token),
    ]
    assert {answer.status_code for answer in refused} == {403}
    visitor.post("erase").raise_for_status()
    assert logged_events("reader_id") == [("ann",)]


def test_a_pass_or_a_bad_token_signs_nobody_in(site, key, token_for):
    visitor = Visitor(key).consent()
    for token in (token_for("ann")[:-1], Visitor(key).consent().reader_pass):
        answer = visitor.post("sign-in", token=token)
        assert (answer.status_code, answer.headers["Access-Control-Allow-Origin"]) == (401, ORIGIN)
    assert visitor.post("picks").status_code == 200


def test_both_keys_editions_bind_a_signed_in_widget(site, token_for):
    for edition in ("north", "south", "west"):
        site.stock(1, prefix=edition, editions=[edition])
    visitor = Visitor(keys.create("paper", "public", origins=[ORIGIN], editions=["north", "south"]))

    def token_of(*editions):
        key = keys.create("cms", "server", editions=editions)
        return token_for("ann", Authorization=f"Bearer {key}")

    assert visitor.ids(reader=token_of("south", "west")) == ["south000"]
    assert visitor.post("picks", reader=token_of("west")).status_code == 403
