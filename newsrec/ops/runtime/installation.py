"""Gets an installation ready for a command: its home, its stores and their tables."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from newsrec.base.config import Config
from newsrec.base.errors import UserError
from newsrec.base.home import Home
from newsrec.base.locks import is_free, locked, try_lock
from newsrec.ops.runtime import embedded, existing_site
from newsrec.ops.runtime.reachability import check_configured_stores


@contextmanager
def opened(config: Config, *, may_be_new: bool = True, to_restore: bool = False) -> Iterator[None]:
    """Starts the stores and migrates them. Unless `may_be_new`, they must already hold a site."""
    home = Home(config.home)
    half_restored = os.path.exists(home.restoring)  # noqa: PTH110, as the home may be closed to us
    if half_restored and not to_restore:
        raise UserError(f"A restore into {home.path} hasn't finished. Wait, or run it again.")
    if not may_be_new:
        existing_site.check_home(config)
    home.create()
    if not config.secret_key:
        home.secret_key()
    check_configured_stores(config)
    with ExitStack() as leaving:
        # Last of all, so that any child which had to be killed has let go of the file.
        leaving.callback(_close_the_log)
        leaving.enter_context(embedded.running(config))
        if not half_restored:
            with locked(home.lock("migrate")):
                if not may_be_new:
                    existing_site.check_stores(config)
                migrate()
        yield


@contextmanager
def home_locked(config: Config) -> Iterator[None]:
    """Locks the home for `up` or a restore. A second `up` would run every job twice."""
    home = Home(config.home)
    home.create()
    with home.lock("up").open("ab") as lock:
        if not try_lock(lock):
            raise UserError(
                f"The site in {home.path} is already running. "
                "Stop it first, or set NEWSREC_HOME to run another."
            )
        home.lock("up").touch()
        yield


def running_since(config: Config) -> float | None:
    """Returns when this home's `up` started, in Unix seconds, or None if none is running."""
    lock = Home(config.home).lock("up")
    return lock.stat().st_mtime if lock.exists() and not is_free(lock) else None


def migrate() -> None:
    # Imported here, so that commands with no home don't load the stores' drivers.
    from newsrec.storage import mongo
    from newsrec.storage.log import database

    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    database.migrate()
    mongo.migrate(_upgrade_articles)


def _upgrade_articles(stored_format: int) -> None:
    from newsrec.articles.upgrades import upgrade  # it loads the engine, and is seldom needed

    upgrade(stored_format)


def _close_the_log() -> None:
    """Closes the log's connections. The last to close empties SQLite's WAL into its file."""
    from newsrec.storage.log import database

    database.engine().dispose()
