"""What commands load: a library that one doesn't need is most of the time that it takes."""

import re

import pytest

from tests.support.processes import Installation

pytestmark = pytest.mark.boots

HEAVY = {
    *("celery", "httpx", "lightgbm", "numba", "numpy", "polars", "pymongo", "redis", "rich"),
    *("scipy", "sqlalchemy"),
}
# Each module's name, as it is imported. `-X importtime` misses those that importlib imports.
LISTING = ("sh", "-c", 'PYTHONVERBOSE=1 exec "$@"', "sh")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Installation(tmp_path_factory.mktemp("home"))
    site.call("key", "create", "cms")
    site.prefix = LISTING
    return site


@pytest.mark.parametrize(
    ("command", "needed", "prints"),
    [
        ("--help", set(), "import "),
        ("key list", set(), "cms\tserver"),
        ("feed list --json", set(), '{"items":[]}'),
        ("model list", {"pymongo"}, "The weighted score serves."),
    ],
)
def test_a_command_that_only_prints_loads_no_more_than_its_store(site, command, needed, prints):
    done = site.run(*command.split())
    assert prints in done.stdout
    assert HEAVY.intersection(re.findall(r"^import '(\w+)", done.stderr, re.M)) == needed


def test_a_list_first_migrates_a_site_of_an_earlier_version(site):
    site.prefix = ()
    applied = "SELECT name FROM django_migrations WHERE app = 'newsrec' ORDER BY name"
    *_, [earlier], _ = before = site.rows("django", applied)
    site.call("migrate", "newsrec", earlier)
    assert "cms" in site.call("key", "list").stdout
    assert site.rows("django", applied) == before
    site.prefix = LISTING
