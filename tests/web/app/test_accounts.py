"""Signing up, in and out, and resetting a password."""

import re
from datetime import datetime, timedelta
from functools import partial
from urllib.parse import urlsplit

import pytest

from newsrec.accounts.reader_accounts import reset_tokens
from newsrec.models import Account
from newsrec.web.app import throttles
from tests.web.app.readers import Reader

NEW_PASSWORD = "another long walk"


def ask_for_reset(reader, email="ann@example.com"):
    return reader.press(reader.open("/reset"), "Send the link", email=email)


def link_in(mail):
    return urlsplit(re.search(r"http\S+", mail.body)[0]).path


def test_signing_up_needs_no_details_and_keeps_the_history_so_far(site, ann):
    site.stock(20)
    served = ann.open("/").titles()
    ann.press(ann.read(served[0]), "Save")
    before = ann.copy()
    welcome = ann.sign_up()
    assert "Your account is ready." in welcome.text
    assert len(set(welcome.titles()) - set(served)) == len(welcome.titles()) == 8
    assert ann.open("/saved").titles() == ann.open("/history").titles() == served[:1]
    assert before.open("/history").titles() == []


def test_age_gender_and_interests_count_from_the_first_page(site, ann):
    site.stock(30, "city", category="City")
    site.stock(5, "food", hours_old=30, category="Food")
    welcome = ann.sign_up(age=34, gender="female", interests=["food"])
    assert list(welcome.reasons.values()).count("From your interest in Food") >= 4
    profile = site.get(f"/readers/{ann.id}")
    assert (profile["age"], profile["gender"]) == (34, "female")


def test_a_bad_sign_up_says_what_is_wrong_and_makes_no_account(site, ann):
    site.stock(1, category="City")
    ann.sign_up()
    for fields, complaint in [
        ({"email": "ANN@example.com"}, "has an account already"),
        ({"email": "bob"}, "valid email address"),
        ({"password": "short"}, "too short"),
        ({"password": "password123"}, "too common"),
        ({"age": 200}, "less than or equal to 130"),
        ({"interests": "none"}, "valid choice"),
    ]:
        page = Reader().sign_up(**{"email": "bob@example.com"} | fields)
        assert page.status == 400
        assert complaint in page.text
    assert Account.objects.count() == 1


def test_signing_in_joins_two_devices_and_signing_out_leaves_nothing_behind(site, ann):
    site.stock(2)
    ann.sign_up()
    ann.read("a000")
    phone = Reader()
    phone.read("a001")
    wrong, unknown = phone.sign_in(password="wrong"), phone.sign_in(email="bob@example.com")
    assert wrong.text == unknown.text
    assert "don’t match" in wrong.text
    phone.sign_in(email="Ann@Example.com")
    phone.press(phone.open("/you"), "Sign out")
    assert ann.open("/history").titles() == ["a001", "a000"]
    assert (phone.open("/history").titles(), phone.data()["account"]) == ([], None)


def test_a_reset_link_works_once_and_signs_other_browsers_out(ann, mailoutbox):
    ann.sign_up()
    phone = Reader()
    assert ask_for_reset(phone, "bob@example.com").text == ask_for_reset(phone).text
    [mail] = mailoutbox
    assert mail.to == ["ann@example.com"]
    phone.press(phone.open(link_in(mail)), "Change password", password=NEW_PASSWORD)
    assert (bool(phone.data()["account"]), ann.data()["account"]) == (True, None)
    assert ann.open(link_in(mail)).status == 403
    assert (ann.sign_in().status, ann.sign_in(password=NEW_PASSWORD).status) == (400, 200)


def test_a_reset_link_lapses_after_an_hour(ann, mailoutbox, monkeypatch):
    ann.sign_up()
    ask_for_reset(Reader())
    later = datetime.now() + timedelta(minutes=61)  # noqa: DTZ005 (as Django's tokens do)
    monkeypatch.setattr(reset_tokens, "_now", lambda: later)
    assert "used or too old" in Reader().open(link_in(mailoutbox[0])).text


@pytest.mark.slow
def test_guessing_locks_an_account_from_any_address_until_its_owner_resets(ann, mailoutbox):
    ann.sign_up()
    for number in range(throttles.SIGN_INS_TO_AN_ACCOUNT.most):
        assert Reader(f"198.51.100.{number}").sign_in(password="wrong").status == 400
    owner = Reader("203.0.113.1")
    locked = owner.sign_in()
    assert (locked.status, "Try again in 15 minutes." in locked.text) == (429, True)
    assert 0 < int(locked.response["Retry-After"]) <= 15 * 60
    ask_for_reset(owner)
    owner.press(owner.open(link_in(mailoutbox[0])), "Change password", password=NEW_PASSWORD)
    assert Reader().sign_in(password=NEW_PASSWORD).status == 200


def test_one_client_is_limited_whichever_accounts_it_names(site, monkeypatch):
    for limit, attempt, status in [
        ("SIGN_UPS_FROM_A_CLIENT", Reader.sign_up, 200),
        ("SIGN_INS_FROM_A_CLIENT", partial(Reader.sign_in, password="wrong"), 400),
        ("RESETS_FROM_A_CLIENT", ask_for_reset, 200),
    ]:
        monkeypatch.setattr(throttles, limit, throttles.Throttle(limit, 1, 60_000))
        addresses = ("2001:db8::1", "2001:db8::2", "2001:db8:1::1")  # the first two are one /64
        pages = [attempt(Reader(a), f"reader{n}@example.com") for n, a in enumerate(addresses)]
        assert [page.status for page in pages] == [status, 429, status], limit


def test_strangers_get_three_reset_mails_sent_and_the_owner_always_has_a_link(ann, mailoutbox):
    ann.sign_up()
    Account.objects.update(last_login=None)  # since a link knows it only to the second
    pages = {ask_for_reset(Reader(f"198.51.100.{n}")).text for n in range(4)}
    assert (len(pages), len(mailoutbox)) == (1, 3)
    assert Reader().open(link_in(mailoutbox[-1])).status == 200
    Reader().sign_in()
    assert Reader().open(link_in(mailoutbox[-1])).status == 403
    ask_for_reset(Reader())
    assert Reader().open(link_in(mailoutbox[-1])).status == 200


@pytest.mark.slow
def test_a_guesser_keeps_out_no_other_address_and_no_known_browser(ann, mailoutbox, monkeypatch):
    monkeypatch.setattr(throttles, "RESETS_FROM_A_CLIENT", throttles.Throttle("few", 3, 60_000))
    ann.sign_up()
    ann.press(ann.open("/you"), "Sign out")
    guesser = Reader()  # at her address
    assert [guesser.sign_in(password="wrong").status for _ in range(11)] == [400] * 10 + [429]
    assert (guesser.sign_in().status, Reader("203.0.113.1").sign_in().status) == (429, 200)
    assert [ask_for_reset(guesser).status for _ in range(4)] == [200, 200, 200, 429]
    assert (ask_for_reset(ann).status, len(mailoutbox)) == (200, 4)
    assert "You are signed in." in ann.sign_in().text


def test_with_sign_up_off_accounts_still_sign_in_and_no_page_offers_one(ann, configure):
    ann.sign_up()
    configure(sign_up=False)
    bob = Reader()
    assert not any(bob.open(path).link("Create an account") for path in ("/you", "/sign-in"))
    assert bob.open("/sign-up").status == bob.post("/sign-up", email="b@example.com").status == 404
    assert "You are signed in." in bob.sign_in().text
