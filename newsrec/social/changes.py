"""Writes follows, blocks, mutes and contacts, one at a time or by the thousand."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from newsrec.base import clock
from newsrec.journal import notes as journal
from newsrec.models import Block, Contact, Follow, Mute, Relation, Unfollow
from newsrec.social import accounts
from newsrec.storage import sql
from newsrec_core.byline import Byline, canonical

RELATIONS: dict[str, type[Relation]] = {
    "follow": Follow,
    "block": Block,
    "mute": Mute,
    "contact": Contact,
}
MOST = {"follow": 10_000, "block": 2000, "mute": 2000, "contact": 10_000}  # for each reader
AT_ONCE = 2000

Pair = tuple[int, int]


class RelationChange(NamedTuple):
    reader_id: str
    other_id: str
    relation: str = "follow"
    stands: bool = True  # False ends the relation
    time: int | None = None

    @property
    def fault(self) -> str | None:
        if Byline.of(self.reader_id):
            return f"An author or a publisher can't {self.relation} anyone."
        if self.stands and self.reader_id == self.other_id:
            return f"A reader can't {self.relation} themselves."
        return None


class Applied(NamedTuple):
    made: list[RelationChange]
    refused: list[RelationChange]  # since their readers have as many as they may


def apply(changes: Sequence[RelationChange]) -> Applied:
    """Stores up to AT_ONCE changes. None may have a fault, or repeat a pair's relation."""
    applied = Applied([], [])
    with sql.writing():
        numbers = accounts.enrol([id for each in changes if each.stands for id in each[:2]])
        numbers |= accounts.numbers_of(id for each in changes if not each.stands for id in each[:2])
        for relation in RELATIONS:
            by_pair = {
                (numbers.get(each.reader_id, 0), numbers.get(canonical(each.other_id), 0)): each
                for each in changes
                if each.relation == relation
            }
            if by_pair:
                _apply(relation, by_pair, applied)
        journal.relations_changed(applied.made)
    return applied


def count_followers(gains: Counter[int]) -> None:
    statement = "UPDATE newsrec_socialaccount SET followers = followers + %s WHERE number = %s"
    sql.run_each(statement, [(gain, number) for number, gain in sorted(gains.items()) if gain])


def _apply(relation: str, changes: dict[Pair, RelationChange], applied: Applied) -> None:
    model, now = RELATIONS[relation], clock.now()
    table = model._meta.db_table
    since = _existing(table, changes)
    ended = [pair for pair, change in changes.items() if not change.stands and pair in since]
    sql.run_each(f"DELETE FROM {table} WHERE reader_id = %s AND other_id = %s", ended)

    wanted = [pair for pair, change in changes.items() if change.stands and pair not in since]
    counts, begun = _counts(table, {reader for reader, _ in wanted}), []
    for pair in wanted:
        counts[pair[0]] += 1
        if counts[pair[0]] <= MOST[relation]:
            begun.append(pair)
        else:
            applied.refused.append(changes[pair])
    times = {pair: min(changes[pair].time or now, now) for pair in (*ended, *begun)}
    sql.insert_new(model, ("reader_id", "other_id", "since"), [(*p, times[p]) for p in begun])
    applied.made.extend(changes[pair] for pair in times)

    if model is Follow:
        spans = [(*pair, since[pair], times[pair]) for pair in ended]
        sql.insert_new(Unfollow, ("reader_id", "other_id", "since", "until"), spans)
        gains = Counter(other for _, other in begun)
        gains.subtract(other for _, other in ended)
        count_followers(gains)


def _existing(table: str, pairs: Collection[Pair]) -> dict[Pair, int]:
    statement = f"""
        SELECT r.reader_id, r.other_id, r.since
        FROM (VALUES {", ".join(map(sql.listed, pairs))}) pair CROSS JOIN {table} r
        WHERE r.reader_id = pair.column1 AND r.other_id = pair.column2"""
    return {(reader, other): since for reader, other, since in sql.rows(statement)}


def _counts(table: str, readers: Collection[int]) -> Counter[int]:
    statement = f"""
        SELECT reader_id, COUNT(*) FROM {table}
        WHERE reader_id IN {sql.listed(readers)} GROUP BY reader_id"""
    return Counter(dict(sql.rows(statement)))
