"""Signing out ends a browser's session, for every copy of its cookie."""

import pytest
from django.core import signing
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from newsrec.base import clock
from newsrec.models import Account
from newsrec.web.cookies import cookie_name
from newsrec_core.time import DAY
from tests.web.app.readers import Reader


def sign_out(reader):
    return reader.press(reader.open("/you"), "Sign out")


def is_signed_in(reader):
    return reader.data()["account"] is not None


def test_no_copy_of_the_cookie_opens_the_account_after_sign_out(site, ann, pass_time):
    site.stock(1)
    ann.read("a000")
    before_signing_up = ann.copy()
    ann.sign_up()
    before_signing_in_again = ann.copy()
    ann.sign_in()
    phone, before_renewal = Reader(), ann.copy()
    phone.sign_in()
    pass_time(8 * DAY)
    assert is_signed_in(ann)
    assert is_signed_in(before_renewal)
    latest = ann.copy()
    sign_out(ann)
    for copy in (before_signing_up, before_signing_in_again, before_renewal, latest):
        assert (is_signed_in(copy), copy.open("/history").titles()) == (False, [])
    assert phone.open("/history").titles() == ["a000"]


@pytest.mark.slow
def test_a_cookie_from_before_there_were_sessions_works_until_sign_out(site, ann):
    ann.sign_up()
    latest = MigrationExecutor(connection).loader.graph.leaf_nodes()
    account, earlier = Account.objects.get(), Reader()
    fields = [account.reader_id, account.get_session_auth_hash(), None, clock.now()]
    cookie = signing.Signer(salt="newsrec.web.visitor.1").sign_object(fields)
    for targets in ([("newsrec", "0010_experiments")], latest):
        MigrationExecutor(connection).migrate(targets)
    earlier.client.cookies[cookie_name("reader")] = cookie
    unused_copy, used_copy = earlier.copy(), earlier.copy()
    ann.sign_in()
    assert is_signed_in(earlier)
    assert is_signed_in(used_copy)
    sign_out(earlier)
    assert [is_signed_in(each) for each in (unused_copy, used_copy, ann)] == [False, False, True]


def test_the_cache_is_cleared_only_when_a_reader_leaves_the_browser(ann):
    def clears(page):
        return "Clear-Site-Data" in page.response

    ann.sign_up()
    copy = ann.copy()
    assert not clears(ann.open("/"))
    assert clears(ann.post("/sign-out"))
    assert [clears(copy.open("/")) for _ in range(2)] == [True, False]


def test_signing_out_says_so_when_an_earlier_tap_has_done_it(ann):
    ann.sign_up()
    ann.post("/sign-out")
    ann.open("/")
    ann.post("/sign-out")
    assert "You are signed out." in ann.open("/").response.text


def test_erasing_clears_the_cache_too(ann):
    ann.open("/you")
    assert ann.post("/you/erase").response["Clear-Site-Data"] == '"cache"'
