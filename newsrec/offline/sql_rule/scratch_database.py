"""Runs a rule in a database, on copies of its tables that are dropped afterwards.

So a rule needs no sight of accounts or of the log, and runs alike in every kind of database.
"""

import logging
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import polars as pl
from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Float,
    MetaData,
    NullPool,
    Table,
    Text,
    create_engine,
    make_url,
)
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError
from sqlalchemy.schema import DropTable

from newsrec.base.errors import UserError
from newsrec.base.offline_settings import OfflineSettings
from newsrec.offline.sql_rule.dialects import DIALECTS, Dialect
from newsrec.offline.sql_rule.inputs import ArticleTables, ReaderTables
from newsrec.offline.sql_rule.rule import SqlRule
from newsrec.storage.reader_lists import PARTS

logger = logging.getLogger(__name__)

_REQUIRED = pl.Schema({"reader_id": pl.String, "article": pl.Int32, "score": pl.Float64})
_SETTING = "NEWSREC_RULE_DATABASE_URL"


class ScratchDatabase:
    def __init__(self, connection: Connection, dialect: Dialect, settings: OfflineSettings) -> None:
        self._connection, self._dialect, self._settings = connection, dialect, settings
        self._errors: tuple[type[Exception], ...] = (SQLAlchemyError, *dialect.errors())
        self._tables: dict[str, Table] = {}

    def run(
        self, rule: SqlRule, article_tables: ArticleTables, reader_tables: ReaderTables, top: int
    ) -> pl.DataFrame:
        """Returns each reader's best, in order: `reader_id`, `article`, `score` and `PARTS`."""
        try:
            self._make_tables(article_tables._asdict() | reader_tables._asdict())
            picks = self._picks(rule, top)
        finally:
            self._drop_all()
        # A team's own rule may name an article that can't be shown, or a reader of no batch.
        picks = picks.join(article_tables.articles, "article", "semi").sort("reader_id", "nth")
        picks = picks.unique(["reader_id", "article"], keep="first", maintain_order=True)
        return picks.drop("nth").with_columns(pl.col(pl.Float64).round(6))

    def _make_tables(self, inputs: Mapping[str, pl.DataFrame]) -> None:
        prefix = f"newsrec_rule_{secrets.token_hex(4)}"  # runs may overlap
        seconds = self._settings.rule_seconds
        options = self._dialect.table_options(seconds)
        try:
            for name, rows in inputs.items():
                columns = (Column(each, _sql_type(kind)) for each, kind in rows.schema.items())
                table = Table(f"{prefix}_{name}", MetaData(), *columns, **options)
                table.create(self._connection)
                self._tables[name] = table
                if len(rows):
                    self._dialect.load(self._connection, table, rows, seconds)
        except self._errors as error:
            raise UserError(
                f"Can't make the rule's tables: {_cause(error)}. Check {_SETTING}."
            ) from error

    def _picks(self, rule: SqlRule, top: int) -> pl.DataFrame:
        statement = rule.statement({name: table.name for name, table in self._tables.items()})
        values = {"top": top, "keyword_bonus": float(self._settings.keyword_bonus)}
        seconds, started = self._settings.rule_seconds, time.monotonic()
        try:
            with self._dialect.guarded(self._connection, seconds):
                result = self._connection.execute(statement, values)
                names, rows = [name.lower() for name in result.keys()], result.all()  # noqa: SIM118
        except self._errors as error:
            if isinstance(error, DBAPIError) and time.monotonic() - started >= seconds:
                raise UserError(f"{rule.path} ran for more than {seconds} s.") from error
            raise UserError(f"{rule.path} failed: {_cause(error)}") from error
        return _typed(rule, dict(zip(names, zip(*rows, strict=True), strict=False)), len(rows))

    def _drop_all(self) -> None:
        """Drops the run's tables. They also go by themselves, so a failure here fails no run."""
        tables, self._tables = self._tables, {}
        try:
            self._connection.rollback()
            for table in tables.values():
                self._connection.execute(DropTable(table, if_exists=True))
            self._connection.commit()
        except self._errors as error:
            logger.warning(
                "Can't drop the rule's tables, so they are left to expire: %s", _cause(error)
            )


@contextmanager
def scratch_database(settings: OfflineSettings) -> Iterator[ScratchDatabase]:
    try:
        url = make_url(settings.rule_database_url or "duckdb:///:memory:")
        dialect = DIALECTS[url.get_backend_name()]
        url.get_dialect().import_dbapi()
        errors: tuple[type[Exception], ...] = (SQLAlchemyError, ValueError, *dialect.errors())
    except (ArgumentError, ImportError, KeyError, ValueError) as error:
        raise UserError(
            f"{_SETTING} must be a URL for one of {', '.join(DIALECTS)}. "
            "BigQuery needs pip install '.[bigquery]'."
        ) from error
    if url.get_backend_name() == "bigquery" and not url.database:
        raise UserError(f"{_SETTING} must name a dataset, as in bigquery://project/dataset.")
    try:
        engine = create_engine(url, connect_args=dialect.connect_args, poolclass=NullPool)
        connection = engine.connect()
    except errors as error:
        shown = url.set(query={})  # which may hold a password or a key
        raise UserError(
            f"Can't open the database at {shown}: {_cause(error)}. Check {_SETTING}."
        ) from error
    with connection:
        yield ScratchDatabase(connection, dialect, settings)


def _cause(error: Exception) -> str:
    """Returns the first line of what the database or its driver said."""
    said = error.orig if isinstance(error, DBAPIError) else error
    return str(said).partition("\n")[0].rstrip(".") or type(said).__name__


def _sql_type(kind: pl.DataType) -> Any:
    return Text if kind == pl.String else BigInteger if kind.is_integer() else Float(53)


def _typed(rule: SqlRule, columns: Mapping[str, tuple[Any, ...]], length: int) -> pl.DataFrame:
    schema = {**_REQUIRED, **dict.fromkeys(PARTS, pl.Float64()), "nth": pl.Int64()}
    series = []
    for name, kind in schema.items():
        values = pl.Series(name, columns.get(name, [None] * length), kind, strict=False)
        if name in _REQUIRED and values.has_nulls():
            what = "text" if kind == pl.String else "a number"
            raise UserError(f"{rule.path} must give {what} as each row's {name}.")
        series.append(values)
    return pl.DataFrame(series)
