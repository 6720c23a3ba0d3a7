"""The differences between the databases that a rule can run in."""

import io
import sqlite3
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import polars as pl
from sqlalchemy import Connection, Index, Table


class Dialect(ABC):
    connect_args: dict[str, Any] = {}

    @abstractmethod
    def errors(self) -> tuple[type[Exception], ...]:
        """Returns the errors of its driver, which SQLAlchemy doesn't always wrap."""

    def table_options(self, seconds: int) -> dict[str, Any]:
        """Returns options under which a table goes away even if this process is killed."""
        return {"prefixes": ["TEMPORARY"]}

    @abstractmethod
    def load(self, connection: Connection, table: Table, rows: pl.DataFrame, seconds: int) -> None:
        """Fills a new table in bulk. A database that queues the work is given so many seconds."""

    @abstractmethod
    def guarded(self, connection: Connection, seconds: int) -> AbstractContextManager[None]:
        """Returns a context in which statements can't write, and are stopped after `seconds`."""


class SQLite(Dialect):
    def errors(self) -> tuple[type[Exception], ...]:
        return (sqlite3.Error,)

    def load(self, connection: Connection, table: Table, rows: pl.DataFrame, seconds: int) -> None:
        marks = ", ".join("?" * rows.width)
        connection.exec_driver_sql(f"INSERT INTO {table.name} VALUES ({marks})", rows.rows())
        # It has no hash join, and no statistics unless asked.
        Index(f"{table.name}_key", *table.columns[:3]).create(connection)
        connection.exec_driver_sql(f"ANALYZE {table.name}")

    @contextmanager
    def guarded(self, connection: Connection, seconds: int) -> Iterator[None]:
        connection.exec_driver_sql("PRAGMA query_only = ON")
        try:
            with _interrupted_after(connection, seconds):
                yield
        finally:
            connection.exec_driver_sql("PRAGMA query_only = OFF")


class DuckDB(Dialect):
    # So a rule can't read files; one thread leaves the other cores to the pages.
    connect_args = {"config": {"enable_external_access": False, "threads": 1}}

    def errors(self) -> tuple[type[Exception], ...]:
        import duckdb

        return (duckdb.Error,)

    def load(self, connection: Connection, table: Table, rows: pl.DataFrame, seconds: int) -> None:
        driver = _driver(connection)
        driver.register("arriving", _Stream(rows))
        connection.exec_driver_sql(f"INSERT INTO {table.name} SELECT * FROM arriving")
        driver.unregister("arriving")

    @contextmanager
    def guarded(self, connection: Connection, seconds: int) -> Iterator[None]:
        connection.exec_driver_sql("COMMIT; BEGIN TRANSACTION READ ONLY")
        with _interrupted_after(connection, seconds):
            yield


class PostgreSQL(Dialect):
    connect_args = {"connect_timeout": 10}

    def errors(self) -> tuple[type[Exception], ...]:
        import psycopg

        return (psycopg.Error,)

    def table_options(self, seconds: int) -> dict[str, Any]:
        """Returns no options, since the transaction that makes the table is never committed."""
        return {}

    def load(self, connection: Connection, table: Table, rows: pl.DataFrame, seconds: int) -> None:
        copying = f"COPY {table.name} FROM STDIN (FORMAT csv)"
        with _driver(connection).cursor() as cursor, cursor.copy(copying) as copy:
            copy.write(rows.write_csv(include_header=False, quote_style="non_numeric"))
        connection.exec_driver_sql(f"ANALYZE {table.name}")

    @contextmanager
    def guarded(self, connection: Connection, seconds: int) -> Iterator[None]:
        connection.exec_driver_sql("SET TRANSACTION READ ONLY")
        connection.exec_driver_sql(f"SET LOCAL statement_timeout = {seconds * 1000}")
        yield


class BigQuery(Dialect):
    """BigQuery's dialect. With no read-only transaction, only being a subquery stops a write."""

    # The Storage API takes another package and another permission, and warns without them.
    connect_args = {"prefer_bqstorage_client": False}

    def errors(self) -> tuple[type[Exception], ...]:
        from google.api_core.exceptions import GoogleAPIError
        from google.auth.exceptions import GoogleAuthError
        from google.resumable_media import DataCorruption

        # A failed connection, a time-out and a key file that can't be read are each an OSError.
        return GoogleAPIError, GoogleAuthError, DataCorruption, OSError

    def table_options(self, seconds: int) -> dict[str, Any]:
        # Long enough for four loads and the rule, each of which may take so many seconds.
        life = timedelta(hours=1, seconds=5 * seconds)
        return {"bigquery_expiration_timestamp": datetime.now(UTC) + life}

    def load(self, connection: Connection, table: Table, rows: pl.DataFrame, seconds: int) -> None:
        from google.cloud.bigquery import LoadJobConfig

        file = io.BytesIO()
        rows.write_parquet(file)
        target = f"{connection.engine.url.database}.{table.name}"
        # A load that outlasts its run mustn't make the table again, with no expiry.
        options = LoadJobConfig(source_format="PARQUET", create_disposition="CREATE_NEVER")
        job = _driver(connection)._client.load_table_from_file(
            file, target, rewind=True, job_config=options, timeout=seconds
        )
        try:
            job.result(timeout=seconds)
        except TimeoutError:
            raise TimeoutError(f"BigQuery didn't load a table within {seconds} s") from None

    @contextmanager
    def guarded(self, connection: Connection, seconds: int) -> Iterator[None]:
        from google.cloud.bigquery import QueryJobConfig

        connection.execution_options(job_config=QueryJobConfig(job_timeout_ms=seconds * 1000))
        try:
            yield
        finally:
            connection.execution_options(job_config=None)


DIALECTS = {
    "duckdb": DuckDB(),
    "sqlite": SQLite(),
    "postgresql": PostgreSQL(),
    "bigquery": BigQuery(),
}


@dataclass(frozen=True)
class _Stream:
    """A frame as any Arrow stream. Given the frame itself, DuckDB would ask for PyArrow."""

    rows: pl.DataFrame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.rows.__arrow_c_stream__(requested_schema)


def _driver(connection: Connection) -> Any:
    return connection.connection.dbapi_connection


@contextmanager
def _interrupted_after(connection: Connection, seconds: int) -> Iterator[None]:
    timer = threading.Timer(seconds, _driver(connection).interrupt)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
