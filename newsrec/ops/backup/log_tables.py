"""Backs up the log. A restore loads the backup's own schema revision, and migrates from there."""

from sqlalchemy import JSON, MetaData, Text, cast, select

from newsrec.ops.backup import serials
from newsrec.ops.backup.archive import ROWS_AT_ONCE, Archive, from_a_later_version
from newsrec.storage.log import database, tables

_SNAPSHOT = {"sqlite": "BEGIN", "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"}


def save(archive: Archive) -> None:
    with database.reading() as log:
        log.exec_driver_sql(_SNAPSHOT[log.dialect.name])
        for table in tables.metadata.sorted_tables:
            plain = (cast(c, Text) if isinstance(c.type, JSON) else c for c in table.columns)
            query = select(*plain).order_by(*table.primary_key)
            rows = log.execute(query, execution_options={"yield_per": ROWS_AT_ONCE})
            archive.put_rows(f"log/{table.name}", table.columns.keys(), rows)
        lasts = serials.read(log.connection.cursor(), log.dialect.name)
    archive.manifest["log"] = {"revision": database.revisions()[-1], "serials": lasts}


def check(archive: Archive) -> None:
    if archive.manifest["log"]["revision"] not in database.revisions():
        raise from_a_later_version()


def load(archive: Archive) -> None:
    with database.writing() as log:
        for name in (*tables.metadata.tables, database.VERSION_TABLE):
            log.exec_driver_sql(f"DROP TABLE IF EXISTS {name}")
    database.upgrade(archive.manifest["log"]["revision"])
    with database.writing() as log:
        (then := MetaData()).reflect(log, only=archive.names_in("log"))
        log.execute(tables.salt.delete())
    for table in then.sorted_tables:
        for part in archive.documents(f"log/{table.name}"):
            columns = [table.c[name].name for name in part["columns"]]
            with database.writing() as log:
                database.insert_new(log, table, columns, list(map(tuple, part["rows"])))
    lasts = {t: n for t, n in archive.manifest["log"]["serials"].items() if t in then.tables}
    with database.writing() as log:
        serials.write(log.connection.cursor(), log.dialect.name, lasts)
