"""The log's tables, and how its writers take turns."""

import sqlite3
import threading
import time
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from django.core.management import call_command

from newsrec.storage.log import database, events, tables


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


def test_values_come_back_as_they_were_stored_and_ids_match_only_themselves(site):
    ids = ["007", "7", "7.0", "null", 'a"b\\c', "{x,y}", "読者😀", "100%s"]
    given = [
        {"reader_id": id, "article_id": id, "type": "read", "id": id, "dwell_seconds": 0.1 + n / 3}
        for n, id in enumerate(ids)
    ]
    assert (site.send(*given)["added"], site.send(*given)["added"]) == (len(ids), 0)
    [stored] = events.as_given()
    assert stored.select(*given[0]).to_dicts() == given
    assert [events.of_readers([id])["reader_id"].to_list() for id in ids] == [[id] for id in ids]


@pytest.mark.parametrize(("made_with", "kept"), [(None, 2048), (4096, 4096)])
def test_a_new_log_has_small_pages_and_an_older_one_keeps_its_own(tmp_path, made_with, kept):
    with closing(sqlite3.connect(tmp_path / "log.sqlite3")) as log:
        if made_with:
            log.executescript(f"PRAGMA page_size = {made_with}; PRAGMA journal_mode = WAL")
        database._prepare_sqlite(log, None)
        log.execute("CREATE TABLE made (value)")
        assert log.execute("PRAGMA page_size").fetchone() == (kept,)
        assert log.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_large_write_has_a_larger_cache_until_the_next_small_one(migrated_stores):
    if database.engine().dialect.name != "sqlite":
        pytest.skip("PostgreSQL's cache is the server's")
    kilobytes = []
    for rows in (0, 100_000, 100):
        with database.writing(rows) as connection:
            kilobytes.append(-connection.exec_driver_sql("PRAGMA cache_size").scalar())
    assert kilobytes[0] == kilobytes[2] < kilobytes[1] / 2
