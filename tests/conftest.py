"""A home of the test run's own, and the real servers and browser that tests may ask for."""

import gc
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import django
import pytest
from django.conf import settings
from django.db.models.signals import post_migrate
from django.utils.module_loading import import_string
from threadpoolctl import threadpool_limits

from newsrec.base.config import config as site_config
from newsrec.base.config import override
from newsrec.base.home import Home
from newsrec.ops.runtime import embedded
from tests.support import clusters, folders, markers, postgres, schedule

if TYPE_CHECKING:
    from playwright.sync_api import Browser

    from tests.support.browsers import Browsers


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
    config.pluginmanager.register(markers)
    config.pluginmanager.register(schedule)
    # Its idle threads spin, on cores that other workers need. Workers inherit this.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threadpool_limits(1, "blas")  # which this process has loaded already
    if not hasattr(config, "workerinput"):
        _keep_temporary_files_in_memory(config)
    if config.getoption("numprocesses"):
        return  # each worker comes here too, and makes its own home
    gc.disable()  # until the tests are collected, as imports make little garbage
    home = Path(tempfile.mkdtemp(prefix="newsrec-test-", dir=folders.in_memory()))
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
    # So would content types, which Django makes anyway when one is first asked for.
    post_migrate.disconnect(
        import_string("django.contrib.contenttypes.management.create_contenttypes")
    )
    # Only now, so that these fixtures can import models.
    config.pluginmanager.import_plugin("tests.support.fixtures")


def _keep_temporary_files_in_memory(config: pytest.Config) -> None:
    """Moves homes and browsers' profiles off the disk. `--basetemp` keeps the tests' own there."""
    if memory := folders.in_memory():
        folder = Path(tempfile.mkdtemp(prefix="newsrec-", dir=memory))
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
        folder.chmod(0o711)  # some servers run as another user
        os.environ["TMPDIR"] = str(folder)
        config.option.basetemp = config.option.basetemp or folder / "tests"


def _start_cluster(config: pytest.Config) -> clusters.Cluster:
    if (programs := postgres.find_programs()) is None:
        raise pytest.UsageError("--stores=cluster needs PostgreSQL's server (initdb).")
    stack = ExitStack()
    config.add_cleanup(stack.close)
    return stack.enter_context(clusters.running(stack.enter_context(postgres.running(programs))))


def pytest_collection_finish() -> None:
    """Keeps the garbage collector from walking the libraries' objects again and again."""
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()


@pytest.fixture(scope="session")
def stores() -> Iterator[None]:
    """The home's Redis and MongoDB, running and empty at first."""
    Home(site_config().home).create()
    with ExitStack() as stack:
        with markers.allowing("boots"):  # once for a worker, whichever test comes first
            stack.enter_context(embedded.running(site_config()))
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


@pytest.fixture(scope="session")
def firefox_program() -> str:
    return shutil.which("firefox-esr") or shutil.which("firefox") or _missing("Firefox")


@pytest.fixture(scope="session")
def node_program() -> str:
    return (shutil.which("npm") and shutil.which("node")) or _missing("Node.js, with npm,")


@pytest.fixture(scope="session")
def curl_and_jq() -> None:
    for name in ("curl", "jq"):
        shutil.which(name) or _missing(name)


@pytest.fixture
def launch_options() -> dict[str, Any]:
    """A test file may override this, to start Chromium otherwise."""
    return {}


@pytest.fixture(scope="session")
def browsers() -> Iterator["Browsers"]:
    from tests.support.browsers import Browsers

    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None) or _missing("Chromium")
    with closing(Browsers(program)) as browsers:
        yield browsers


@pytest.fixture
def browser(browsers: "Browsers", launch_options: dict[str, Any]) -> Iterator["Browser"]:
    with browsers.lent(launch_options) as browser:
        yield browser


def _missing(what: str) -> NoReturn:
    message = f"{what} isn't installed"
    if os.environ.get("CI") == "true":
        pytest.fail(message)
    pytest.skip(message)
