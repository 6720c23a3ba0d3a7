"""Joins twins in the log, so that all of an article's ids stand for one number."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from newsrec.storage.log import numbers, visitor_reads
from newsrec.storage.log.database import writing
from newsrec.storage.log.tables import article_numbers as table
from newsrec.storage.log.tables import events


class Joined(NamedTuple):
    numbers: dict[int, set[int]]  # whose events were moved, by the number that has them now
    reader_ids: set[str]  # of those events


def join(articles: Mapping[int, Iterable[str]]) -> Joined:
    """Gives each number the events of all its ids, of which the first becomes its own."""
    joined = Joined({}, set())
    with writing() as connection:
        for number, (own_id, *other_ids) in articles.items():
            numbers.assign(connection, [own_id, *other_ids])
            _rename(connection, number, own_id)
            its_own, others = table.c.number == number, table.c.id.in_(other_ids)
            connection.execute(update(table).where(its_own).values(joined_to=None))
            joining = update(table).where(others).values(joined_to=number)
            twins = connection.scalars(joining.returning(table.c.number)).all()
            theirs = events.c.article.in_(twins)
            moved = connection.execute(
                select(*events.c["article", "reader_id"]).where(theirs)
            ).all()
            connection.execute(update(events).where(theirs).values(article=number))
            visitor_reads.move(connection, twins, number)
            joined.numbers[number] = {each.article for each in moved}
            joined.reader_ids.update(each.reader_id for each in moved)
    return joined


def _rename(connection: Connection, number: int, new_id: str) -> None:
    """Swaps the number's id with the one that it is to have."""
    old_id = connection.scalar(select(table.c.id).where(table.c.number == number))
    other = connection.scalar(select(table.c.number).where(table.c.id == new_id))
    if other != number:
        # Ids are unique at every step, and none is empty.
        for row, id in ((other, ""), (number, new_id), (other, old_id)):
            connection.execute(update(table).where(table.c.number == row).values(id=id))
