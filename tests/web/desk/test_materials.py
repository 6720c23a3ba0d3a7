"""Finding, writing and changing articles."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections
from pymongo.collection import Collection
from pymongo.errors import ExecutionTimeout

from newsrec.articles import editing
from newsrec.audit.entries import COMMAND_LINE
from newsrec.base import clock
from newsrec.base.time import format_time
from newsrec.storage import articles
from newsrec.web.desk.views import articles as views
from newsrec_core.time import DAY, HOUR
from tests.web.desk.staff import Person, audit_trail, fields_of, last_change, number_of, words_of


def hours_ago(hours):
    return format_time(clock.now() - hours * HOUR)


@pytest.mark.slow
def test_articles_are_searched_filtered_and_sorted(site, eve):
    site.publish("tram", title="The tram is back", category="City", published_at=hours_ago(2))
    site.publish("cup", title="Cup final", category="Sport", publisher="Wire")
    site.publish("old", title="A tram strike", category="Arts", published_at=hours_ago(200))
    site.publish("soon", published_at=hours_ago(-5))
    site.publish("over", published_at=hours_ago(9), expires_at=hours_ago(1))
    site.publish("gone", published_at=hours_ago(10))
    site.http.delete("/articles/gone")
    site.settle()
    for reader in ("ann", "bob"):
        site.page(reader)
    site.send(("ann", "tram", "read"), ("ann", "cup", "read"), ("bob", "cup", "read"))
    site.send(("cy", "tram", "like"))
    site.settle()

    assert eve.lists() == ["soon", "cup", "tram", "over", "gone", "old"]
    assert sorted(eve.lists(q="TRAM")) == ["old", "tram"]
    assert eve.lists(q="cup", publisher="wire") == eve.lists(section="sport") == ["cup"]
    states = {"scheduled": "soon", "expired": "over", "withdrawn": "gone"}
    assert {state: eve.lists(state=state)[0] for state in states} == states
    assert (eve.lists(age=6), eve.lists(age=-168)) == (["cup", "tram"], ["old"])
    assert (eve.lists(hot=5), eve.lists(click_rate=60)) == (["tram"], ["cup"])
    assert eve.lists(state="live", order="section") == ["old", "tram", "cup"]
    assert eve.lists(order="-publisher")[0] == "cup"
    assert eve.lists(order="-state")[:3] == ["gone", "over", "soon"]
    assert eve.lists(order="-hot")[:2] == ["tram", "cup"]
    assert eve.lists(order="-click_rate")[:3] == ["cup", "tram", "old"]


def test_a_bad_filter_says_so_and_the_others_still_apply(site, eve):
    site.stock(2, category="city")
    site.stock(1, "b")
    answer = eve.get("articles/", section="city", hot="nan", q="\0", order="$where", page="x")
    assert len(answer.context["rows"]) == 2
    assert "Enter a number" in words_of(answer)


def test_an_editor_writes_an_article_and_its_text_stays_text(site, eve):
    title = "<script>alert(1)</script> & co"
    answer = eve.post("articles/new/", version=0, id="x", title=title, tags="a, b\r\nc")
    assert title in words_of(answer)
    assert b"<script>alert" not in answer.content
    assert site.get("/articles/x")["tags"] == ["a, b", "c"]
    assert audit_trail("article") == ["eve added article x"]


def test_bad_fields_are_named_and_nothing_typed_is_lost(site, eve):
    site.publish("taken", title="First")
    typed = {"version": 0, "title": "Mine", "body": "A long night’s work"}
    times = {"published_at": "2030-01-02T10:00", "expires_at": "2030-01-01T10:00"}
    answer = eve.post("articles/new/", **typed, **times, url="javascript:1", extra="{")
    assert answer.context["form"].errors.keys() == {"url", "extra", "expires_at"}
    assert fields_of(answer)["body"] == typed["body"]
    assert "Another article has this id" in words_of(eve.post("articles/new/", **typed, id="taken"))
    assert site.get("/articles/taken")["title"] == "First"


def test_saving_writes_only_what_was_changed(site, eve):
    fields = {"body": "One.\n\nTwo.\n", "tags": ["x", "y"], "extra": {"a": 1}, "score": 2.5}
    site.publish("a", title="Before", published_at="2024-03-30T18:05:00.123Z", **fields)
    path = f"articles/{number_of('a')}/edit/"
    eve.post(path, **fields_of(eve.get(path)) | {"title": "After"})
    assert last_change() == ("eve edited article a", {"title": "Before"}, {"title": "After"})


def test_a_search_that_takes_too_long_says_so(site, eve, monkeypatch):
    def give_up(*arguments, **options):
        if "maxTimeMS" in options:
            raise ExecutionTimeout("operation exceeded time limit")
        return aggregate(*arguments, **options)

    site.publish("tram", title="The tram is back")
    aggregate = Collection.aggregate
    monkeypatch.setattr(Collection, "aggregate", give_up)
    answer = eve.get("articles/", q="the")
    assert (answer.status_code, "Try a rarer word" in words_of(answer)) == (503, True)


@pytest.mark.slow
def test_two_editors_cannot_silently_overwrite_each_other(site, eve):
    site.publish("a", title="Tram", summary="Old")
    path, max = f"articles/{number_of('a')}/edit/", Person("max", "editor")
    hers, his = fields_of(eve.get(path)), fields_of(max.get(path))
    max.post(path, **his | {"title": "His", "author": "Max"})

    refused = eve.post(path, **hers | {"title": "Hers", "summary": "New"})
    assert refused.status_code == 409
    assert "max edited it" in words_of(refused)
    differences = refused.context["conflict"]["differences"]
    assert differences == [("Headline", "His", True), ("Author", "Max", False)]
    assert site.get("/articles/a")["title"] == "His"

    eve.post(path, **fields_of(refused))
    saved = site.get("/articles/a")
    assert (saved["title"], saved["summary"], saved["author"]) == ("Hers", "New", "Max")


def test_of_saves_that_overlap_one_wins(site):
    site.publish("a")

    def save(title):
        try:
            return editing.save(COMMAND_LINE, {"id": "a", "title": title}, 1).updated
        except editing.VersionConflict:
            return 0
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(save, "wxyz")) == 1


@pytest.mark.slow
def test_articles_are_scheduled_expired_withdrawn_and_restored_in_bulk(site, eve, pass_time):
    a, b, c = site.stock(3)

    def shown():
        site.settle()
        return sorted(site.ids("ann", peek="true"))

    for change, undo in (("expire", "keep"), ("withdraw", "restore")):
        assert "Changed 2 articles" in words_of(eve.changes(change, a, b))
        assert shown() == [c]
        eve.changes(undo, a, b)
        assert shown() == [a, b, c]
    eve.changes("schedule", b, c, value=hours_ago(-2)[:19])
    assert shown() == [a]
    pass_time(DAY)
    assert shown() == [a, b, c]
    assert {"eve withdrew article a001", "eve restored article a001"} < set(audit_trail("article"))


def test_a_correction_needs_its_note_and_becomes_a_notice(site, eve):
    ids = site.stock(2)
    assert "required" in words_of(eve.changes("correct", *ids, value=" "))
    eve.changes("correct", *ids, value="It was Tuesday.")
    assert [articles.get(id)["notices"][0]["note"] for id in ids] == ["It was Tuesday."] * 2
    assert last_change()[0] == "eve corrected article a001"


def test_a_change_to_all_that_match_is_bounded(site, eve, monkeypatch):
    site.stock(3, category="city")
    site.stock(1, "b")
    asked = eve.get("articles/change/", do="withdraw", all="", section="city")
    assert len(fields_of(asked)["articles"].split(",")) == 3
    monkeypatch.setattr(views, "MOST_CHANGED", 3)
    assert "Up to 3 articles" in words_of(eve.get("articles/change/", do="withdraw", all=""))
    assert "Tick at least one" in words_of(eve.get("articles/change/", do="withdraw"))


def test_the_api_writes_to_the_audit_trail_but_names_no_reader(site):
    site.publish("a", title="One")
    site.publish("a", title="One")
    site.publish("a", title="Two")
    assert last_change() == ("tests edited article a", {"title": "One"}, {"title": "Two"})
    site.http.delete("/articles/a")
    assert [line.split()[1] for line in audit_trail("article")] == ["added", "edited", "withdrew"]
    site.profile("ann", email="ann@example.com")
    assert last_change() == ("tests set the profile of reader", {}, {})
