"""Connections to the log's database, SQLite or PostgreSQL."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import orjson
from django.conf import settings
from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    Engine,
    Executable,
    Row,
    Select,
    Table,
    create_engine,
    event,
    func,
    inspect,
    select,
    text,
)

from newsrec.base.errors import UserError
from newsrec.base.parts import in_parts
from newsrec.storage import sqlite

if TYPE_CHECKING:
    import polars as pl

VERSION_TABLE = "log_version"
_MIGRATIONS = Path(__file__).parent / "migrations"
_ROWS_A_STATEMENT = 100
_PAGE_BYTES = 2048  # half the usual, as each event has a page of each index written whole
_WAL_BYTES = 100 * 10**6  # between checkpoints, which write a page once however often it changed
_KILOBYTES_A_ROW = 2.5  # about, of the pages that a new event changes
_WRITE_LOCK = 0x6E657773  # any number that other programs in the same database don't use
# A writer whose process is frozen, or whose machine has gone, would hold up all others.
_TAKE_TURN = f"""
    SELECT pg_advisory_xact_lock({_WRITE_LOCK}),
        set_config('idle_in_transaction_session_timeout', '60s', true)"""

_Statement: TypeAlias = tuple[str, tuple[Any, ...]]  # with its values


@cache
def engine() -> Engine:
    url = settings.LOG_DATABASE_URL
    embedded = url.startswith("sqlite")
    made = create_engine(
        url,
        connect_args={"timeout": settings.STORE_TIMEOUTS.lock} if embedded else {},
        hide_parameters=True,
        json_deserializer=orjson.loads,
        json_serializer=lambda value: orjson.dumps(value).decode(),
        pool_pre_ping=not embedded,
        pool_timeout=settings.STORE_TIMEOUTS.lock,
        pool_use_lifo=True,
    )
    if embedded:
        event.listen(made, "connect", _prepare_sqlite)
    else:
        from newsrec.storage.postgresql import connect  # psycopg is slow to import

        event.listen(made, "do_connect", lambda _, __, args, options: connect(*args, **options))
    return made


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `writing` begins transactions itself
    # The size of a page is for a new file. Older ones keep theirs.
    connection.executescript(f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA journal_mode = WAL")
    [page_bytes] = connection.execute("PRAGMA page_size").fetchone()
    connection.executescript(f"""
        PRAGMA synchronous = FULL;
        PRAGMA secure_delete = ON;
        PRAGMA cache_size = -{settings.LOG_CACHE_MEGABYTES * 1024};
        PRAGMA wal_autocheckpoint = {_WAL_BYTES // page_bytes};
        PRAGMA journal_size_limit = {_WAL_BYTES * 4 // 3};
    """)


def reading() -> Connection:
    return engine().connect()


@contextmanager
def writing(rows: int = 0) -> Iterator[Connection]:
    """Yields a connection in a transaction that no other writer overlaps.

    So rows commit in the order of their sequence, on PostgreSQL too, and a tail skips none.
    Give the number of `rows` that it adds, if they may be many.
    """
    if engine().dialect.name == "sqlite":
        with sqlite.turn(str(engine().url.database)), engine().begin() as connection:
            _size_cache(connection, rows)
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
    else:
        with engine().begin() as connection:
            connection.exec_driver_sql(_TAKE_TURN)
            yield connection


def _size_cache(connection: Connection, rows: int) -> None:
    """Has SQLite keep the pages that so many rows change, or it would write them many times.

    That lasts until the connection's next write, since an import's next batch needs the same ones.
    """
    usual, more = settings.LOG_CACHE_MEGABYTES * 1024, round(rows * _KILOBYTES_A_ROW)
    kilobytes = usual + more if more > usual / 2 else usual
    if kilobytes != connection.info.get("cache", usual):
        connection.exec_driver_sql(f"PRAGMA cache_size = -{kilobytes}")
        connection.info["cache"] = kilobytes


def insert_new(
    connection: Connection, table: Table, columns: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> int:
    """Inserts the rows that aren't there yet, in their order, and counts them.

    They go straight to the driver, which is several times quicker than binding by name.
    """
    into = f"INTO {table.name} ({', '.join(columns)})"
    if connection.dialect.name == "sqlite":
        statements = _sqlite_inserts(into, rows)
    else:
        types = [table.c[name].type.compile(connection.dialect) for name in columns]
        statements = _postgresql_inserts(into, types, rows)
    return sum(
        connection.exec_driver_sql(f"{insert} ON CONFLICT DO NOTHING", values).rowcount
        for insert, values in statements
    )


def _sqlite_inserts(into: str, rows: Sequence[tuple[Any, ...]]) -> Iterator[_Statement]:
    """Puts many rows in a statement, as the driver gives up the GIL for each and must wait for it.

    OR FAIL leaves undoing to the transaction. Otherwise SQLite copies each page that a statement
    touches to a temporary file, which takes longer than the insert.
    """
    for part in in_parts(rows, _ROWS_A_STATEMENT):
        marks = ", ".join([f"({', '.join('?' * len(part[0]))})"] * len(part))
        yield f"INSERT OR FAIL {into} VALUES {marks}", tuple(chain.from_iterable(part))


def _postgresql_inserts(
    into: str, types: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> Iterator[_Statement]:
    """Sends rows as one JSON value, as psycopg takes longer to bind them than the insert takes."""
    values = ", ".join(f"CAST(value ->> {place} AS {kind})" for place, kind in enumerate(types))
    insert = f"INSERT {into} SELECT {values} FROM jsonb_array_elements(CAST(%s AS jsonb))"
    for part in in_parts(rows):
        yield insert, (orjson.dumps(part, option=orjson.OPT_SERIALIZE_NUMPY).decode(),)


def rows_of(query: Executable) -> Iterator[Row[*tuple[Any, ...]]]:
    """Yields the query's rows. It holds a connection until the last, so take them all at once."""
    with reading() as connection:
        yield from connection.execute(query)


def rows_among(
    query: Select[*tuple[Any, ...]], column: ColumnElement[Any], values: Iterable[Any]
) -> Iterator[Row[*tuple[Any, ...]]]:
    """Yields those of the query's rows that have one of any number of values in the column."""
    for part in in_parts(values):
        yield from rows_of(query.where(column.in_(part)))


def value_of(query: Executable) -> Any:
    """Returns the first column of the query's first row, or None if it has no row."""
    with reading() as connection:
        return connection.scalar(query)


def frame_of(query: Select[*tuple[Any, ...]], schema: Mapping[str, Any]) -> "pl.DataFrame":
    import polars as pl  # here, since every command opens the log

    with reading() as connection:
        # The driver's own tuples: wrapping millions of them as rows takes longer than the query.
        rows = connection.execute(query).cursor.fetchall()
    return pl.DataFrame(rows, schema, orient="row")


@cache
def _as_one_value(query: Select[Any], dialect: str) -> Select[Any]:
    columns = query.subquery().c
    if dialect == "sqlite":
        return select(func.json_group_array(func.json_array(*columns), type_=JSON))
    return select(func.json_agg(func.json_build_array(*columns), type_=JSON))


def rows_at_once(connection: Connection, query: Select[Any], **values: Any) -> list[Any]:
    """Fetches a small result as one JSON value, in no order. Pass a constant query: it is cached.

    SQLite's driver lets go of the GIL for each row, and in a web process must then wait for it.
    """
    return connection.scalar(_as_one_value(query, connection.dialect.name), values) or []


def revisions() -> list[str]:
    return sorted(path.name[:4] for path in (_MIGRATIONS / "versions").glob("0*.py"))


def stored_revision() -> str | None:
    """Returns the revision of the log's tables, or None if it has none yet."""
    if not inspect(engine()).has_table(VERSION_TABLE):
        return None
    revision: str | None = value_of(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    return revision


def migrate() -> None:
    current = stored_revision()
    if current and current not in revisions():
        raise UserError("The log was written by a later version of newsrec. Upgrade newsrec.")
    if current != revisions()[-1]:
        upgrade("head")


def upgrade(revision: str) -> None:
    from alembic import command, config  # slow to import, and seldom needed

    alembic = config.Config()
    alembic.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    with writing() as connection:
        alembic.attributes["connection"] = connection
        command.upgrade(alembic, revision)
