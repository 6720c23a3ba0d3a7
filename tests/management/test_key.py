"""`key create`, `key list` and `key revoke`."""

import pytest

from newsrec.base.errors import UserError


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


def test_a_public_key_comes_with_the_line_to_paste(site, configure):
    configure(public_url="https://example.com/recs")
    origins = ("--origin", "HTTPS://Bücher.example:443/", "--origin", "http://[::1]:3000")
    line, key = site.run("key", "create", "paper", "--role", "public", *origins).splitlines()
    assert f'src="https://example.com/recs/api/v1/widget.js?key={key}"' in line
    listed = "https://xn--bcher-kva.example http://[::1]:3000\t6000 a minute, 120 from one address"
    assert listed in site.run("key", "list")


def test_options_that_do_not_fit_make_no_key(site):
    complaints = {
        "--role public": "needs its sites",
        "--role public --origin example.com": "isn't an origin",
        "--role public --origin https://example.com/news": "isn't an origin",
        "--role public --origin https://*.example.com": "isn't an origin",
        "--role public --origin https://example.com:port": "isn't an origin",
        "--role public --origin https://example.com --rate-limit 0": "--rate-limit",
        "--role public --origin https://example.com --visitor-rate-limit 6000": "lower",
        "--role server --rate-limit 0": "from 1 to",
        "--role server --visitor-rate-limit 5": "Only a key with --role public",
        "--role server --origin https://example.com": "Only a key with --role public",
    }
    for options, complaint in complaints.items():
        with pytest.raises(UserError, match=complaint):
            site.run("key", "create", "paper", *options.split())
    assert "paper" not in site.run("key", "list")
