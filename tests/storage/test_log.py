"""The log's tables, and how its writers take turns."""

import threading
import time

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from django.core.management import call_command

from newsrec.storage.log import database, tables


def test_the_logs_migrations_make_the_declared_tables(migrated_stores):
    with database.reading() as connection:
        options = {"version_table": database.VERSION_TABLE}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, tables.metadata) == []


def test_no_model_lacks_a_migration(db):
    call_command("makemigrations", "--check", "--dry-run")


@pytest.mark.slow
def test_a_writer_gets_in_between_the_batches_of_bulk_work(migrated_stores):
    batches, started, done = [], threading.Event(), threading.Event()

    def bulk_work():
        while not done.is_set():
            with database.writing():
                started.set()
                time.sleep(0.1)
                batches.append(None)
            time.sleep(0.002)

    thread = threading.Thread(target=bulk_work)
    thread.start()
    started.wait()
    try:
        for _ in range(5):
            before = len(batches)
            with database.writing():
                assert len(batches) - before <= 3
            time.sleep(0.02)
    finally:
        done.set()
        thread.join()
