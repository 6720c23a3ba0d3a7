"""Gets an installation ready for a command: its home, its stores and their tables."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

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
    with starting(config, may_be_new=may_be_new, to_restore=to_restore) as servers:
        make_ready(config, servers, may_be_new=may_be_new)
        yield


@contextmanager
def starting(
    config: Config, *, may_be_new: bool = True, to_restore: bool = False
) -> Iterator[embedded.Servers]:
    """Opens the home and starts its embedded servers, but connects to no store."""
    home = Home(config.home)
    if _is_half_restored(home) and not to_restore:
        raise UserError(f"A restore into {home.path} hasn't finished. Wait, or run it again.")
    if not may_be_new:
        existing_site.check_home(config)
    home.create()
    if not config.secret_key:
        home.secret_key()
    with ExitStack() as leaving:
        # Last of all, so that any child which had to be killed has let go of the files.
        leaving.callback(_empty_write_ahead_logs, home)
        yield leaving.enter_context(embedded.started(config))


def make_ready(config: Config, servers: embedded.Servers, *, may_be_new: bool = True) -> None:
    """Waits until every store answers, and migrates them."""
    check_configured_stores(config)
    servers.wait_until_up()
    if not _is_half_restored(home := Home(config.home)):
        with locked(home.lock("migrate")):
            if not may_be_new:
                existing_site.check_stores(config)
            migrate()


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
        os.register_at_fork(after_in_child=lock.close)  # so that it is free as soon as `up` ends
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


def _is_half_restored(home: Home) -> bool:
    return os.path.exists(home.restoring)  # noqa: PTH110, as the home may be closed to us


def _empty_write_ahead_logs(home: Home) -> None:
    """Closes SQLite's files. The last connection to close empties the WAL into its database."""
    if log := sys.modules.get("newsrec.storage.log.database"):
        log.engine().dispose()
    for file in (home.django_database, home.log_database):
        if file.with_name(f"{file.name}-wal").exists():
            with suppress(sqlite3.Error), closing(sqlite3.connect(file, timeout=0)) as database:
                database.execute("PRAGMA schema_version")
