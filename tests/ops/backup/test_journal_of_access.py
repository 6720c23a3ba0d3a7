"""Access that was taken away stays so, when a backup from before is restored."""

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.test import Client

from newsrec.accounts import keys, people
from newsrec.accounts.people import Access
from newsrec.audit.entries import COMMAND_LINE


@pytest.mark.slow
def test_keys_people_passwords_and_sessions(site, backups):
    leaked, kept = (keys.create(name, "server") for name in ("leaked", "kept"))
    for name in ("left", "demoted", "forgetful"):
        people.add(COMMAND_LINE, name, Access("admin", sees_readers=True))
    user = {each.username: each for each in User.objects.all()}
    signed_out, signed_in = Client(), Client()
    for browser in (signed_out, signed_in):
        browser.force_login(user["demoted"])
    site.run("admin", "reset-password")
    backup = backups.make()

    site.run("key", "revoke", "leaked")
    people.change(COMMAND_LINE, user["left"], Access("admin", active=False))
    people.change(COMMAND_LINE, user["demoted"], Access("viewer", editions=("North",)))
    passwords = {
        "forgetful": people.reset_password(COMMAND_LINE, user["forgetful"]),
        "admin": site.run("admin", "reset-password").strip(),
    }
    signed_out.logout()

    assert "Keys revoked: 1" in backups.restore(backup)
    answers = (
        site.http.get("/readers/ann/hot", headers={"Authorization": f"Bearer {key}"})
        for key in (leaked, kept)
    )
    assert [each.status_code for each in answers] == [401, 200]
    user = {each.username: each for each in User.objects.all()}
    assert not user["left"].is_active
    assert Access.of(user["demoted"]) == Access("viewer", editions=("North",))
    assert all(user[name].check_password(password) for name, password in passwords.items())
    assert [each.pk for each in Session.objects.all()] == [signed_in.session.session_key]
