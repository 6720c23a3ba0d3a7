"""Gets an installation ready for a command: its home, its stores and their tables."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from newsrec.config import Config
from newsrec.runtime import embedded
from newsrec.runtime.home import Home
from newsrec.runtime.locks import locked
from newsrec.runtime.reachability import check_configured_stores


@contextmanager
def opened(config: Config) -> Iterator[None]:
    home = Home(config.home)
    home.create()
    if not config.secret_key:
        home.secret_key()
    check_configured_stores(config)
    with ExitStack() as leaving:
        # Last of all, so that any child which had to be killed has let go of the file.
        leaving.callback(_close_the_log)
        leaving.enter_context(embedded.running(config))
        with locked(home.lock("migrate")):
            _migrate()
        yield


def _migrate() -> None:
    # Imported here, so that commands with no home don't load the stores' drivers.
    from newsrec import storage

    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    storage.migrate()


def _close_the_log() -> None:
    """The last connection to close leaves SQLite's file whole, with nothing in its WAL."""
    from newsrec.storage.log import database

    database.engine().dispose()
