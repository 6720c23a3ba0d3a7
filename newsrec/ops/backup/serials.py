"""Reads and sets the last serial number that each SQL table has given.

It may be past the table's last row, and must not be given again: jobs remember how far they came.
"""

from collections.abc import Mapping
from typing import Any

_OWNED = """
    FROM pg_depend d JOIN pg_class s ON s.oid = d.objid JOIN pg_class t ON t.oid = d.refobjid
    WHERE s.relkind = 'S' AND pg_table_is_visible(t.oid)"""


def read(cursor: Any, vendor: str) -> dict[str, int]:
    """Returns each table's last serial number. `cursor` is the driver's own, or Django's."""
    if vendor == "sqlite":
        cursor.execute("SELECT name, seq FROM sqlite_sequence")
    else:
        cursor.execute(f"SELECT t.relname, pg_sequence_last_value(s.oid) {_OWNED}")
    return {table: last for table, last in cursor.fetchall() if last}


def write(cursor: Any, vendor: str, lasts: Mapping[str, int]) -> None:
    """Sets each table's last serial number. The names go unescaped, so must be real tables'."""
    for table, last in lasts.items():
        if vendor == "sqlite":
            cursor.execute(f"DELETE FROM sqlite_sequence WHERE name = '{table}'")
            cursor.execute(f"INSERT INTO sqlite_sequence VALUES ('{table}', {last:d})")
        else:
            cursor.execute(f"SELECT setval(s.oid, {last:d}) {_OWNED} AND t.relname = '{table}'")
