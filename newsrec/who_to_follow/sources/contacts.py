"""Proposes the reader's contacts: the accounts that the publisher says they know."""

from newsrec.storage import sql
from newsrec.who_to_follow.query import PROPOSED, SuggestionQuery


def propose(query: SuggestionQuery) -> list[int]:
    statement = f"""
        SELECT c.other_id FROM newsrec_contact c CROSS JOIN newsrec_socialaccount a
        WHERE c.reader_id = %s AND a.number = c.other_id AND NOT EXISTS (
            SELECT 1 FROM newsrec_follow f
            WHERE f.reader_id = c.reader_id AND f.other_id = c.other_id
        )
        ORDER BY a.followers DESC, a.number LIMIT {PROPOSED}"""
    return [number for (number,) in sql.rows(statement, query.number)]
