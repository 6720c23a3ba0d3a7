"""A list asks neither SQL nor MongoDB, and what it has from them is current all the same."""

from contextlib import contextmanager
from unittest import mock

import pytest
from django.db.backends.utils import CursorWrapper

from newsrec.storage import mongo, reader_cache, redis
from newsrec.storage.log import database
from newsrec.storage.reader_cache import ReaderCache
from newsrec.web.app.unread import RECOUNTED_AFTER
from tests.notifications.push.workers import like
from tests.social.people import follow, set_up
from tests.web.app.readers import Reader
from tests.web.app.regulars import notify

LISTS = ("/", "/?part", "/hot", "/sections/city", "/sections")


@contextmanager
def stores_asked():
    """Gives a list, which gets each statement to Django's database, and any other store's name."""
    asked = []

    def noting(owner, name, note):
        real = getattr(owner, name)
        return mock.patch.object(owner, name, lambda *a: asked.append(note(*a)) or real(*a))

    with (
        noting(CursorWrapper, "_execute", lambda _, statement, *__: statement),
        noting(database, "engine", lambda: "the log"),
        noting(mongo, "database", lambda: "MongoDB"),
    ):
        yield asked


def bell(reader):
    return reader.open("/hot").texts("b[@class='unread']")


def test_a_regulars_lists_make_no_query(regular):
    with stores_asked() as asked:
        assert regular.open("/").alerts == ["a000", "Correction Six, not nine."]
    assert {"the log", "MongoDB"} < set(asked)
    regular.open("/")  # which learns that she has been told
    with stores_asked() as asked:
        front, *others = (regular.open(path) for path in LISTS)
        back = regular.client.get("/", headers={"Newsrec-Refresh": "notes", "Newsrec-Shown": "5"})
    assert asked == []
    assert {page.status for page in others} == {back.status_code} == {200}
    assert (front.titles("updates"), front.alerts) == (["sequel000"], [])
    assert front.texts("b[@class='unread']") == ["1"]


@pytest.mark.parametrize("headers", [{}, {"sec_gpc": "1"}, {"user_agent": "Googlebot"}])
def test_a_first_visit_makes_no_query(site, headers):
    site.stock(3, category="City")
    with stores_asked() as asked:
        assert {Reader(**headers).client.get(path).status_code for path in LISTS} == {200}
    assert asked == []


def test_a_signed_in_readers_list_only_checks_their_session(site, ann):
    site.stock(30)
    ann.sign_up()
    with stores_asked() as asked:
        assert len(ann.open("/").titles()) == 12
    [statement] = asked
    assert "newsrec_accountsession" in statement


def test_the_bell_follows_what_is_sent_withdrawn_and_turned_off(site, ann):
    site.stock(2, category="City")
    assert bell(ann) == []
    for count, id in enumerate(("a000", "a001"), 1):
        notify(ann.id, id)
        assert bell(ann) == [str(count)]
    site.http.delete("/articles/a000").raise_for_status()
    site.settle()
    assert bell(ann) == ["1"]
    ann.choose("off:category:city")
    assert bell(ann) == []


def test_the_bell_soon_drops_what_friends_no_longer_share(site, ann, pass_time):
    follow(site, f"{ann.id}>b1", f"{ann.id}>b2")
    like(site, *site.stock(1), "b1", "b2")
    assert bell(ann) == ["1"]
    for friend in ("b1", "b2"):
        set_up(site, friend, shares_activity=False)
    pass_time(RECOUNTED_AFTER)
    assert bell(ann) == []


def test_a_change_made_while_redis_was_down_shows_afterwards(regular, redis_down):
    assert regular.open("/").titles("updates") == ["sequel000"]
    following = regular.open("/following")
    with redis_down():
        regular.press(following, "Unfollow")
    assert regular.open("/").titles("updates") == []


def test_a_read_that_overlaps_a_change_is_not_kept(site):
    def overtaken():
        reader_cache.forget(["ann"])
        return b"old"

    cache = ReaderCache("ann")
    reads = (overtaken, lambda: b"new", lambda: b"not asked")
    assert [cache.get("name", read) for read in reads] == [b"old", b"new", b"new"]


def test_an_erased_readers_cookie_leaves_nothing_cached(site, ann):
    site.stock(1)
    ann.open("/")
    id = ann.id
    site.http.delete(f"/readers/{id}").raise_for_status()
    assert ann.id != id
    assert list(redis.client().scan_iter(f"*{id}*")) == []


def test_a_correction_reaches_a_read_that_left_the_state_after_the_last_page(
    site, regular, pass_time
):
    regular.open("/")
    site.send(*((regular.id, f"a01{number}", "read") for number in range(5)))
    pass_time(1000)
    site.publish("a010", correction="Ten, not two.")
    site.settle()
    assert regular.open("/").alerts == ["a010", "Correction Ten, not two."]
