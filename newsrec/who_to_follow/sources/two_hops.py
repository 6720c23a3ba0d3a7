"""Proposes C to reader A where A → B → C, from the nightly shortlist and the follows since."""

from newsrec.social import ties
from newsrec.storage import sql
from newsrec.who_to_follow.asker import PROPOSED, Asker


def propose(asker: Asker) -> list[int]:
    return [*asker.shortlist, *walk(asker)] if asker.friends else []


def walk(asker: Asker, condition: str = "1 = 1") -> list[int]:
    """Returns the accounts two hops away, by follows (`f` in SQL) that the shortlist lacks."""
    friends = ", ".join(f"({number:d}, {strength:f})" for number, strength in asker.friends.items())
    me = f"{asker.number:d}"
    statement = f"""
        SELECT f.other_id FROM (VALUES {friends}) friend CROSS JOIN newsrec_follow f
        WHERE f.reader_id = friend.column1 AND f.id > %s AND f.other_id != {me} AND {condition}
        GROUP BY f.other_id
        HAVING {ties.unhidden(me, "f.other_id")} AND NOT EXISTS (
            SELECT 1 FROM newsrec_follow own
            WHERE own.reader_id = {me} AND own.other_id = f.other_id
        )
        ORDER BY SUM(friend.column2) DESC, f.other_id LIMIT {PROPOSED}"""
    return [number for (number,) in sql.rows(statement, asker.shortlisted_until)]
