"""Guessing a password is bounded, and doesn't keep its owner out."""

import re
from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import User
from django.test import Client

from newsrec.web.desk.forms import sign_in
from newsrec_core.time import HOUR
from tests.web.desk.staff import audit_trail

IN, WRONG, REFUSED = "in", "wrong", "refused"


class Browser:
    def __init__(self, address=1):
        self.client = Client(SERVER_NAME="127.0.0.1", REMOTE_ADDR=f"198.51.100.{address}")

    def tries(self, password, name="admin", at="/desk/login/"):
        answer = self.client.post(at, {"username": name, "password": password})
        if answer.status_code != 302:
            return REFUSED if "Too many attempts" in answer.text else WRONG
        self.client.post("/desk/logout/")
        return IN


@pytest.fixture(autouse=True)
def owner(site):
    return User.objects.create_superuser("admin", password="right")


def use_up_every_limit():
    """Returns how many guesses at the admin's password were checked."""
    answers = [Browser(address).tries("guess") for address in range(1, 41)]
    for number in range(60):
        Browser().tries("guess", f"nobody{number}")
    assert Browser(99).tries("guess") == Browser().tries("guess", "somebody") == REFUSED
    return answers.count(WRONG)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["admin", "nobody"])
def test_one_address_gets_ten_guesses_and_locks_out_no_other(name):
    assert [Browser().tries("guess", name) for _ in range(30)] == [WRONG] * 10 + [REFUSED] * 20
    assert Browser().tries("right", name) == REFUSED
    assert Browser(2).tries("right") == IN


@pytest.mark.slow
def test_a_known_browser_gets_in_from_the_guessers_address_but_only_to_its_own_accounts():
    User.objects.create_superuser("eve", password="hers")
    shared, eves = Browser(), Browser()
    assert {shared.tries("right"), shared.tries("hers", "eve"), eves.tries("hers", "eve")} == {IN}
    assert use_up_every_limit() == 25
    assert (eves.tries("right"), shared.tries("right")) == (REFUSED, IN)
    assert [shared.tries("guess") for _ in range(11)] == [WRONG] * 10 + [REFUSED]


@pytest.mark.slow
def test_signing_in_uses_up_nothing_and_gives_a_guesser_nothing_back():
    assert [Browser().tries("guess") for _ in range(9)] == [WRONG] * 9
    assert {Browser().tries("right") for _ in range(61)} == {IN}
    assert [Browser().tries("guess") for _ in range(2)] == [WRONG, REFUSED]


@pytest.mark.slow
def test_resetting_the_password_unlocks_and_its_link_works_while_guessing_goes_on(site, capsys):
    use_up_every_limit()
    password = site.run("admin", "reset-password").strip()
    link = urlsplit(re.search(r"http\S+", capsys.readouterr().err)[0])
    assert Browser().tries(password) == IN
    use_up_every_limit()
    assert Browser().tries(password, at=f"{link.path}?{link.query}0") == REFUSED
    assert Browser().tries(password, at=f"{link.path}?{link.query}") == IN


def test_after_a_change_of_password_only_the_browser_that_made_it_is_known(owner):
    before, changer, new = Browser(), Browser(), "a long walk by the river"
    before.tries("right")
    changer.client.force_login(owner)
    fields = {"old_password": "right", "new_password1": new, "new_password2": new}
    changer.client.post("/desk/password_change/", fields | {"old_password": "wrong"})
    changer.client.post("/desk/password_change/", fields)
    assert audit_trail("person") == [f"{owner} changed the password of person {owner}"]
    for _ in range(10):
        Browser().tries("guess")
    assert (before.tries(new), changer.tries(new)) == (REFUSED, IN)


def test_guessing_is_bounded_while_redis_is_down(redis_down, pass_time, monkeypatch):
    monkeypatch.setattr(sign_in, "_without_redis", sign_in._LocalThrottle())
    known = Browser()
    with redis_down():
        assert known.tries("right") == IN
        assert [Browser(n).tries("guess") for n in range(11)] == [WRONG] * 10 + [REFUSED]
        assert known.tries("right") == IN
        pass_time(HOUR)
        assert Browser().tries("right") == IN
