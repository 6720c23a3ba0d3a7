"""Runs a rule in a database, on copies of its tables that are dropped afterwards.

So a rule needs no sight of accounts or of the log, and runs alike in every kind of database.
"""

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

from newsrec.errors import UserError
from newsrec.runtime.offline_settings import OfflineSettings
from newsrec.sql_rule.dialects import DIALECTS, Dialect
from newsrec.sql_rule.inputs import Audience, Stock
from newsrec.sql_rule.rule import Rule
from newsrec.storage.reader_lists import PARTS

_REQUIRED = pl.Schema({"reader_id": pl.String, "article": pl.Int32, "score": pl.Float64})
_SETTING = "NEWSREC_RULE_DATABASE_URL"


class Workbench:
    def __init__(self, connection: Connection, dialect: Dialect, settings: OfflineSettings) -> None:
        self._connection, self._dialect, self._settings = connection, dialect, settings
        self._prefix = f"newsrec_rule_{secrets.token_hex(4)}"  # runs may overlap
        self._tables: dict[str, Table] = {}

    def run(self, rule: Rule, stock: Stock, audience: Audience, top: int) -> pl.DataFrame:
        """Each reader's best, in order: `reader_id`, `article`, `score`, and its `PARTS`."""
        try:
            for name, rows in (stock._asdict() | audience._asdict()).items():
                self._put(name, rows)
            picks = self._picks(rule, top)
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise UserError(f"Can't make the rule's tables: {cause}. Check {_SETTING}.") from error
        finally:
            self._drop_all()
        # A team's own rule may name an article that can't be shown, or a reader of no batch.
        picks = picks.join(stock.articles, "article", "semi").sort("reader_id", "nth")
        picks = picks.unique(["reader_id", "article"], keep="first", maintain_order=True)
        return picks.drop("nth").with_columns(pl.col(pl.Float64).round(6))

    def _put(self, name: str, rows: pl.DataFrame) -> None:
        columns = (Column(name, _sql_type(kind)) for name, kind in rows.schema.items())
        table = Table(f"{self._prefix}_{name}", MetaData(), *columns)
        table.create(self._connection)
        if len(rows):
            self._dialect.load(self._connection, table, rows)
        self._connection.commit()
        self._tables[name] = table

    def _picks(self, rule: Rule, top: int) -> pl.DataFrame:
        statement = rule.statement({name: table.name for name, table in self._tables.items()})
        values = {"top": top, "keyword_bonus": float(self._settings.keyword_bonus)}
        seconds, started = self._settings.rule_seconds, time.monotonic()
        try:
            with self._dialect.guarded(self._connection, seconds):
                result = self._connection.execute(statement, values)
                names, rows = [name.lower() for name in result.keys()], result.all()  # noqa: SIM118
        except DBAPIError as error:
            if time.monotonic() - started >= seconds:
                raise UserError(f"{rule.path} ran for more than {seconds} s.") from error
            cause = str(error.orig).partition("\n")[0]
            raise UserError(f"{rule.path} failed: {cause}") from error
        return _typed(rule, dict(zip(names, zip(*rows, strict=True), strict=False)), len(rows))

    def _drop_all(self) -> None:
        self._connection.rollback()
        while self._tables:
            self._tables.popitem()[1].drop(self._connection)
        self._connection.commit()


@contextmanager
def workbench(settings: OfflineSettings) -> Iterator[Workbench]:
    try:
        url = make_url(settings.rule_database_url or "duckdb:///:memory:")
        dialect = DIALECTS[url.get_backend_name()]
        engine = create_engine(url, connect_args=dialect.connect_args, poolclass=NullPool)
    except (ArgumentError, ImportError, KeyError, ValueError) as error:
        raise UserError(
            f"{_SETTING} must be a URL for one of {', '.join(DIALECTS)}. "
            "BigQuery needs pip install '.[bigquery]'."
        ) from error
    try:
        connection = engine.connect()
    except SQLAlchemyError as error:
        raise UserError(f"Can't open the database at {url}. Check {_SETTING}.") from error
    with connection:
        yield Workbench(connection, dialect, settings)


def _sql_type(kind: pl.DataType) -> Any:
    return Text if kind == pl.String else BigInteger if kind.is_integer() else Float(53)


def _typed(rule: Rule, columns: Mapping[str, tuple[Any, ...]], length: int) -> pl.DataFrame:
    schema = {**_REQUIRED, **dict.fromkeys(PARTS, pl.Float64()), "nth": pl.Int64()}
    series = []
    for name, kind in schema.items():
        values = pl.Series(name, columns.get(name, [None] * length), kind, strict=False)
        if name in _REQUIRED and values.has_nulls():
            what = "text" if kind == pl.String else "a number"
            raise UserError(f"{rule.path} must give {what} as each row's {name}.")
        series.append(values)
    return pl.DataFrame(series)
