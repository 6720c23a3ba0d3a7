"""Gets an installation ready for a command: its home, its stores and their tables."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Literal

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from newsrec.base.config import Config
from newsrec.base.errors import UserError
from newsrec.base.home import Home
from newsrec.base.locks import is_free, locked, try_lock
from newsrec.ops.runtime import embedded, existing_site
from newsrec.ops.runtime.reachability import check_configured_stores

Store = Literal["sql", "mongodb"]


@contextmanager
def opened(config: Config, *, may_be_new: bool = True, to_restore: bool = False) -> Iterator[None]:
    """Starts the stores and migrates them. Unless `may_be_new`, they must already hold a site."""
    with starting(config, may_be_new=may_be_new, to_restore=to_restore) as servers:
        make_ready(config, servers, may_be_new=may_be_new)
        yield


@contextmanager
def opened_to_read(config: Config, store: Store) -> Iterator[None]:
    """As `opened`, but starts no server in vain, and leaves the log alone unless it migrates."""
    _check_home(config, may_be_new=False)
    check_configured_stores(config)
    with ExitStack() as leaving:
        if store == "mongodb":
            Home(config.home).create()
            leaving.enter_context(embedded.running(config))
        has_mongodb = store == "mongodb" or config.mongo_url
        if not _django_is_current() or (has_mongodb and not _mongodb_is_current()):
            leaving.enter_context(opened(config, may_be_new=False))
        yield


@contextmanager
def starting(
    config: Config, *, may_be_new: bool = True, to_restore: bool = False
) -> Iterator[embedded.Servers]:
    """Opens the home, checks the stores that URLs name, and starts the embedded ones."""
    _check_home(config, may_be_new=may_be_new, to_restore=to_restore)
    home = Home(config.home)
    home.create()
    if not config.secret_key:
        home.secret_key()
    check_configured_stores(config)
    with ExitStack() as leaving:
        # Last of all, so that any child which had to be killed has let go of the files.
        leaving.callback(_empty_write_ahead_logs, home)
        yield leaving.enter_context(embedded.started(config))


def make_ready(config: Config, servers: embedded.Servers, *, may_be_new: bool = True) -> None:
    """Waits until the embedded servers answer, and migrates every store."""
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

    if not _django_is_current():
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    database.migrate()
    mongo.migrate(_upgrade_articles)


def _upgrade_articles(stored_format: int) -> None:
    from newsrec.articles.upgrades import upgrade  # it loads the engine, and is seldom needed

    upgrade(stored_format)


def _django_is_current() -> bool:
    """Says whether each migration's file has been applied. Loading them all takes far longer."""
    files = (
        (app.label, file.stem)
        for app in apps.get_app_configs()
        for file in Path(app.path, "migrations").glob("0*.py")
    )
    return MigrationRecorder(connection).applied_migrations().keys() >= set(files)


def _mongodb_is_current() -> bool:
    from newsrec.storage import mongo

    return bool(mongo.database()["meta"].find_one({"_id": "format", "version": mongo.FORMAT}))


def _check_home(config: Config, *, may_be_new: bool, to_restore: bool = False) -> None:
    if _is_half_restored(home := Home(config.home)) and not to_restore:
        raise UserError(f"A restore into {home.path} hasn't finished. Wait, or run it again.")
    if not may_be_new:
        existing_site.check_home(config)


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
