"""Queries and transactions on Django's database, with plain SQL where the ORM is too slow.

Statements here keep to what SQLite and PostgreSQL share. CROSS JOIN fixes the order of a join on
SQLite, which has no statistics to choose one by.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Max, Model, QuerySet

from newsrec.base.parts import in_parts
from newsrec.storage import sqlite

_GRAPH_LOCK = 0x736F6369  # any number that other programs in the same database don't use

Row = TypeVar("Row")


def rows(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall())


def run(statement: str, *values: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


def run_each(statement: str, each: Sequence[Sequence[Any]]) -> None:
    if each:
        with connection.cursor() as cursor:
            cursor.executemany(statement, each)


def insert_new(model: type[Model], columns: Sequence[str], each: Sequence[Sequence[Any]]) -> None:
    table, names = model._meta.db_table, ", ".join(columns)
    run_each(f"INSERT INTO {table} ({names}) VALUES {marks(columns)} ON CONFLICT DO NOTHING", each)


def among(query: QuerySet[Any, Row], field: str, values: Iterable[Any]) -> Iterator[Row]:
    """Yields those of the query's rows that have one of any number of values in the field."""
    for part in in_parts(values):
        yield from query.filter(**{f"{field}__in": part})


def last_id(model: type[Model]) -> int:
    """Returns the table's highest id, or 0 if it is empty."""
    return model._default_manager.aggregate(last=Max("pk"))["last"] or 0


def marks(values: Sized) -> str:
    return f"({', '.join(['%s'] * len(values))})"


def listed(numbers: Iterable[int]) -> str:
    """Returns numbers spelled out for `IN`, as binding thousands takes longer than most queries."""
    return f"({', '.join(f'{number:d}' for number in numbers) or 'NULL'})"


@contextmanager
def transacting() -> Iterator[None]:
    """Opens a transaction that gets its turn even while another process commits many batches."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        with transaction.atomic():
            yield
    else:
        with sqlite.turn(str(connection.settings_dict["NAME"])), transaction.atomic():
            yield


@contextmanager
def writing() -> Iterator[None]:
    """Opens a transaction that no other write to the social graph overlaps, on PostgreSQL too."""
    with transacting():
        if connection.vendor == "postgresql":
            run(f"SELECT pg_advisory_xact_lock({_GRAPH_LOCK})")
        yield


def move(rows: QuerySet[Any], column: str, new_value: Mapping[Any, Any]) -> None:
    """Changes a column of these rows by a mapping. A row that would then be a second is dropped."""
    model = rows.model
    with transacting():
        moved = ({**row, "id": None, column: new_value[row[column]]} for row in rows.values())
        model._default_manager.bulk_create([model(**row) for row in moved], ignore_conflicts=True)
        rows.delete()
