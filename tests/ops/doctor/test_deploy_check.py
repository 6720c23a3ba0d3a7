import pytest

from newsrec.base.config import Config
from newsrec.web.server.tls import is_exposed
from tests.support.processes import Installation


@pytest.mark.parametrize(
    ("settings", "clean"),
    [
        ({}, True),
        ({"host": "0.0.0.0", "public_url": "https://news.example"}, True),
        ({"host": "0.0.0.0"}, False),
    ],
)
@pytest.mark.boots
def test_check_is_clean_unless_plain_http_leaves_the_machine(tmp_path, settings, clean):
    home = Installation(tmp_path, **settings)
    done = home.call("check", "--deploy", "--fail-level=WARNING", check=False)
    assert (done.returncode == 0) is clean, done.stderr
    assert ("set NEWSREC_PUBLIC_URL" in done.stderr) is not clean


def test_a_proxy_or_a_public_url_exposes_a_site_on_loopback():
    assert is_exposed(Config(public_url="http://news.example"))
    assert is_exposed(Config(trusted_proxies=("127.0.0.1",)))
    assert not is_exposed(Config(host="::1", public_url="http://localhost:8080"))
