"""Commands take the address of the site that is running."""

import pytest

from newsrec.base.config import Config, config
from newsrec.base.home import Home
from newsrec.ops.runtime import running_address
from newsrec.ops.runtime.installation import home_locked


@pytest.fixture
def home(tmp_path, configure):
    configure(home=tmp_path, host="", port=8000, public_url="", path_prefix="", trusted_proxies="")
    return tmp_path


@pytest.mark.parametrize(
    ("options", "address"),
    [
        ({"port": 9001}, "http://127.0.0.1:9001/"),
        ({"host": "::", "path_prefix": "/recs"}, "http://[::1]:8000/recs/"),
        ({"public_url": "https://news.example/recs"}, "https://news.example/recs/"),
    ],
)
def test_a_command_has_the_address_that_up_was_given(home, options, address):
    up = Config(home=home, trusted_proxies=("10.0.0.1", "10.0.0.2"), **options)
    with home_locked(up), running_address.announced(up):
        running_address.adopt()
    assert (config().address, config().trusted_proxies) == (address, up.trusted_proxies)


def test_a_commands_own_public_url_counts_if_the_site_has_none(home, configure):
    configure(public_url="https://news.example")
    with home_locked(up := Config(home=home, port=9001)), running_address.announced(up):
        running_address.adopt()
    assert config().address == "https://news.example/"


def test_the_address_of_a_site_that_stopped_or_was_killed_is_not_used(home):
    running_address.adopt()
    Home(home).create()
    with running_address.announced(Config(home=home, port=9001)):  # and nothing holds the lock
        running_address.adopt()
    assert config().port == 8000
    assert not Home(home).running_address.exists()
