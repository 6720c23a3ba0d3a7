"""Gives each article id its permanent number, at first mention: an event may come first."""

from collections.abc import Iterable

from sqlalchemy import Connection, func, select

from newsrec.storage.log.database import insert_new, reading, rows_at_once
from newsrec.storage.log.id_lists import is_among
from newsrec.storage.log.tables import article_numbers as table

_OF_IDS = select(table.c.id, func.coalesce(table.c.joined_to, table.c.number).label("number"))
_OF_IDS = _OF_IDS.where(is_among(table.c.id, "ids"))


def assign(connection: Connection, ids: Iterable[str]) -> dict[str, int]:
    """Returns each id's number, giving out new ones. The connection must come from `writing`."""
    wanted = set(ids)
    numbers: dict[str, int] = dict(rows_at_once(connection, _OF_IDS, ids=list(wanted)))
    if new := sorted(wanted - numbers.keys()):
        last = _highest(connection)
        given = [(id, number) for number, id in enumerate(new, last + 1)]
        insert_new(connection, table, ("id", "number"), given)
        numbers.update(given)
    return numbers


def highest() -> int:
    with reading() as connection:
        return _highest(connection)


def _highest(connection: Connection) -> int:
    return connection.scalar(select(func.max(table.c.number))) or 0
