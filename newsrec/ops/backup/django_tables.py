"""Backs up Django's database. A restore loads the backup's own schema, and migrates from there."""

from typing import Any

import orjson
from django.apps import apps
from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from newsrec.ops.backup import serials
from newsrec.ops.backup.archive import ROWS_AT_ONCE, Archive, from_a_later_version
from newsrec.storage import sql

_LARGE_ROWS_AT_ONCE = 50  # as a day of a large site's reports takes megabytes
_SNAPSHOT = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ"}


def save(archive: Archive) -> None:
    applied = MigrationExecutor(connection).loader.graph.leaf_nodes()
    with connection.cursor() as cursor:
        cursor.execute(_SNAPSHOT[connection.vendor])  # Django's own would keep writers waiting
        try:
            for model in apps.get_models(include_auto_created=True):
                fields = model._meta.concrete_fields
                names = [field.attname for field in fields]
                are_large = any(isinstance(field, models.BinaryField) for field in fields)
                at_once = _LARGE_ROWS_AT_ONCE if are_large else ROWS_AT_ONCE
                found = model._default_manager.order_by().values_list(*names).iterator(at_once)
                rows = (map(_plain, fields, row) for row in found)
                archive.put_rows(f"django/{model._meta.db_table}", names, rows, at_once)
            lasts = serials.read(cursor, connection.vendor)
        finally:
            cursor.execute("ROLLBACK")
    archive.manifest["django"] = {"migrations": applied, "serials": lasts}


def check(archive: Archive) -> None:
    if not set(_targets(archive)) <= MigrationExecutor(connection).loader.graph.nodes.keys():
        raise from_a_later_version()


def load(archive: Archive) -> None:
    then = _make_empty_tables(_targets(archive))
    by_table = {model._meta.db_table: model for model in then.get_models(include_auto_created=True)}
    lasts = archive.manifest["django"]["serials"]
    with transaction.atomic(), connection.cursor() as cursor:
        for table in by_table.keys() & archive.names_in("django"):
            for part in archive.documents(f"django/{table}"):
                _insert(cursor, by_table[table], part["columns"], part["rows"])
        serials.write(cursor, connection.vendor, {t: n for t, n in lasts.items() if t in by_table})


def _targets(archive: Archive) -> list[tuple[str, str]]:
    return [(app, name) for app, name in archive.manifest["django"]["migrations"]]


def _make_empty_tables(targets: list[tuple[str, str]]) -> Apps:
    """Gives the database empty tables as of these migrations, and returns their models."""
    loader = MigrationExecutor(connection).loader
    wanted = {step for target in targets for step in loader.graph.forwards_plan(target)}
    if wanted != loader.applied_migrations.keys():
        _drop_all()
        return MigrationExecutor(connection).migrate(targets).apps
    # A backup of this version needs no migrating, which is most of a small restore's time.
    tables = connection.introspection.django_table_names(only_existing=True)
    emptying = connection.ops.sql_flush(no_style(), tables, reset_sequences=True)
    connection.ops.execute_sql_flush(emptying)
    return loader.project_state(targets).apps


def _plain(field: Any, value: Any) -> Any:
    """Returns a field's value in a type that BSON has."""
    if isinstance(field, models.JSONField):
        return None if value is None else orjson.dumps(value)
    return value if isinstance(field, models.BinaryField) else field.get_prep_value(value)


def _insert(cursor: Any, model: Any, names: list[str], rows: list[list[Any]]) -> None:
    """Inserts rows with raw SQL, since the model would stamp each with the present time."""
    fields, quote = [model._meta.get_field(name) for name in names], connection.ops.quote_name

    def stored(field: Any, value: Any) -> Any:
        is_json = isinstance(field, models.JSONField) and value is not None
        return field.get_db_prep_save(orjson.loads(value) if is_json else value, connection)

    columns = ", ".join(quote(field.column) for field in fields)
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES {sql.marks(fields)}"
    cursor.executemany(statement, [list(map(stored, fields, row)) for row in rows])


def _drop_all() -> None:
    ours = {*connection.introspection.django_table_names(), "django_migrations"}
    with connection.schema_editor() as editor:
        for table in ours.intersection(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
