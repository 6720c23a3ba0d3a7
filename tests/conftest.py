"""A home of the test run's own, and the real servers and browser that tests may ask for."""

import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import django
import pytest
from django.conf import settings
from django.db import connections
from django.db.models.signals import post_migrate

from newsrec.base.config import config as site_config
from newsrec.base.config import override
from newsrec.base.home import Home
from newsrec.ops.runtime import embedded
from tests.support import clusters, postgres

if TYPE_CHECKING:
    from playwright.sync_api import Browser


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--stores",
        choices=("embedded", "cluster"),
        default="embedded",
        help="cluster: PostgreSQL, a Redis Cluster and a MongoDB replica set",
    )
    parser.addoption(
        "--examples", type=int, default=3, help="that schemathesis makes for each route"
    )


def pytest_configure(config: pytest.Config) -> None:
    if settings.configured:
        raise pytest.UsageError(
            "Unset DJANGO_SETTINGS_MODULE, or the tests would empty the stores of a real site."
        )
    if config.getoption("numprocesses"):
        return  # each worker comes here too, and makes its own home
    home = Path(tempfile.mkdtemp(prefix="newsrec-test-"))
    config.add_cleanup(lambda: shutil.rmtree(home, ignore_errors=True))
    for name in [name for name in os.environ if name.startswith("NEWSREC_")]:
        del os.environ[name]
    override({"home": str(home)})
    os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
    if config.getoption("stores") == "cluster":
        override(_start_cluster(config).settings)
        config.option.reuse_db = True  # its server goes anyway
    else:
        # A file, where Django would use memory, so that threads see one database.
        settings.DATABASES["default"]["TEST"] = {"NAME": str(home / "test.sqlite3")}
    settings.PASSWORD_HASHERS.insert(0, "django.contrib.auth.hashers.MD5PasswordHasher")
    settings.WHITENOISE_AUTOREFRESH = True  # or each test's site would list every static file
    django.setup()
    # The desk has rights of its own, and Django's would be made again after every test.
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    # Only now, so that these fixtures can import models.
    config.pluginmanager.import_plugin("tests.support.fixtures")


def _start_cluster(config: pytest.Config) -> clusters.Cluster:
    if (programs := postgres.find_programs()) is None:
        raise pytest.UsageError("--stores=cluster needs PostgreSQL's server (initdb).")
    stack = ExitStack()
    config.add_cleanup(stack.close)
    return stack.enter_context(clusters.running(stack.enter_context(postgres.running(programs))))


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Pages must answer within 500 ms, so those tests go before any that fills the machine."""
    items.sort(key=lambda item: item.path.name != "test_stores_down.py")


@pytest.fixture(scope="session")
def stores() -> Iterator[None]:
    """The home's Redis and MongoDB, running and empty at first."""
    Home(site_config().home).create()
    with embedded.running(site_config()):
        yield


@pytest.fixture(scope="session")
def postgres_programs() -> Path:
    return postgres.find_programs() or _missing("PostgreSQL's server (initdb)")


@pytest.fixture(scope="session")
def postgres_server(postgres_programs: Path) -> Iterator[postgres.Server]:
    with postgres.running(postgres_programs) as server:
        yield server


@pytest.fixture
def postgres_url(postgres_server: postgres.Server) -> str:
    """A new, empty database."""
    return postgres_server.new_database()


@pytest.fixture(scope="session")
def nginx_program() -> str:
    return shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or _missing("nginx")


@pytest.fixture
def launch_options() -> dict[str, Any]:
    """A test file may override this, to start Chromium otherwise."""
    return {}


@pytest.fixture
def browser(launch_options: dict[str, Any]) -> Iterator["Browser"]:
    """Not kept between tests, so that Playwright's event loop doesn't run in the others."""
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        _missing("Chromium")
    # Under an event loop Django refuses to query, and loses sight of the test's connection.
    by_thread = threading.local()
    by_thread.default = connections["default"]
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        patch.setattr(connections, "_connections", by_thread)
        chromium = playwright.chromium.launch(executable_path=program, **launch_options)
        yield chromium
        chromium.close()


def _missing(what: str) -> NoReturn:
    message = f"{what} isn't installed"
    if os.environ.get("CI") == "true":
        pytest.fail(message)
    pytest.skip(message)
