"""`key create`, `key list` and `key revoke`."""

import pytest

from newsrec.errors import UserError


def status_with(site, key):
    return site.http.get("/hot", headers={"Authorization": f"Bearer {key}"}).status_code


def test_a_key_works_and_is_listed_until_it_is_revoked(site):
    key = site.run("key", "create", "cms", "--role", "editor").splitlines()[-1]
    assert status_with(site, key) == 200
    assert "cms\teditor" in site.run("key", "list")
    site.run("key", "revoke", "cms")
    assert status_with(site, key) == 401
    assert "cms" not in site.run("key", "list")


@pytest.mark.parametrize("arguments", [("create", " "), ("create", "a\nb"), ("revoke", "unknown")])
def test_a_name_that_cannot_be_used_is_refused(site, arguments):
    with pytest.raises(UserError, match="name"):
        site.run("key", *arguments)
