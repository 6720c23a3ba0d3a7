"""What differs between the databases that a rule can run in."""

import io
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

import polars as pl
from sqlalchemy import Connection, Index, Table


class Dialect(ABC):
    connect_args: dict[str, Any] = {}

    @abstractmethod
    def load(self, connection: Connection, table: Table, rows: pl.DataFrame) -> None:
        """Into a new table, in bulk."""

    @abstractmethod
    def guarded(self, connection: Connection, seconds: int) -> AbstractContextManager[None]:
        """What runs inside can't write, and is stopped after so long."""


class SQLite(Dialect):
    def load(self, connection: Connection, table: Table, rows: pl.DataFrame) -> None:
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

    def load(self, connection: Connection, table: Table, rows: pl.DataFrame) -> None:
        driver = _driver(connection)
        driver.register("arriving", _Stream(rows))
        connection.exec_driver_sql(f"INSERT INTO {table.name} SELECT * FROM arriving")
        driver.unregister("arriving")

    @contextmanager
    def guarded(self, connection: Connection, seconds: int) -> Iterator[None]:
        connection.exec_driver_sql("ROLLBACK; BEGIN TRANSACTION READ ONLY")
        with _interrupted_after(connection, seconds):
            yield


class PostgreSQL(Dialect):
    connect_args = {"connect_timeout": 10}

    def load(self, connection: Connection, table: Table, rows: pl.DataFrame) -> None:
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
    """It has no read-only transaction: a rule can't write only because it is a subquery."""

    def load(self, connection: Connection, table: Table, rows: pl.DataFrame) -> None:
        from google.cloud.bigquery import LoadJobConfig

        file = io.BytesIO()
        rows.write_parquet(file)
        target = f"{connection.engine.url.database}.{table.name}"
        options = LoadJobConfig(source_format="PARQUET")
        client = _driver(connection)._client
        client.load_table_from_file(file, target, rewind=True, job_config=options).result()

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
