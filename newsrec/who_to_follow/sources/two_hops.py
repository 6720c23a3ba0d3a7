"""Proposes C to reader A where A → B → C, from the nightly shortlist and the follows since."""

from newsrec.social import ties
from newsrec.storage import sql
from newsrec.who_to_follow.query import PROPOSED, SuggestionQuery


def propose(query: SuggestionQuery) -> list[int]:
    return [*query.shortlist, *walk(query)] if query.friends else []


def walk(query: SuggestionQuery, condition: str = "1 = 1") -> list[int]:
    """Returns the accounts two hops away, by follows (`f` in SQL) that the shortlist lacks."""
    friends = ", ".join(f"({number:d}, {strength:f})" for number, strength in query.friends.items())
    me = f"{query.number:d}"
    statement = f"""
        SELECT f.other_id FROM (VALUES {friends}) friend CROSS JOIN newsrec_follow f
        WHERE f.reader_id = friend.column1 AND f.id > %s AND f.other_id != {me} AND {condition}
        GROUP BY f.other_id
        HAVING {ties.unhidden(me, "f.other_id")} AND NOT EXISTS (
            SELECT 1 FROM newsrec_follow own
            WHERE own.reader_id = {me} AND own.other_id = f.other_id
        )
        ORDER BY SUM(friend.column2) DESC, f.other_id LIMIT {PROPOSED}"""
    return [number for (number,) in sql.rows(statement, query.shortlisted_until)]
