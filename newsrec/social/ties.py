"""The follows that count, and how strong each is.

Every surface reads follows through here as it answers, so a block or a mute acts at once.
"""

from collections.abc import Collection, Iterable

from newsrec.storage import sql

LIKES_COUNTED = 8  # in common; they add up to 2 to a tie
LIKE_STRENGTH = 0.25
MUTUAL_STRENGTH = 1


def unblocked(one: str, other: str) -> str:
    """A SQL condition on two columns: no block either way."""
    return _none_of(("block", one, other), ("block", other, one))


def unhidden(reader: str, other: str) -> str:
    """That, and no mute by the first."""
    return f"{unblocked(reader, other)} AND {_none_of(('mute', reader, other))}"


def _none_of(*bars: tuple[str, str, str]) -> str:
    return " AND ".join(
        f"NOT EXISTS (SELECT 1 FROM newsrec_{table} h WHERE h.reader_id = {a} AND h.other_id = {b})"
        for table, a, b in bars
    )


# Of the follow `f`.
COUNTS = unhidden("f.reader_id", "f.other_id")
STRENGTH = f"""CAST(1 + {LIKE_STRENGTH} * f.common_likes + {MUTUAL_STRENGTH} * (
    SELECT COUNT(*) FROM newsrec_follow back
    WHERE back.reader_id = f.other_id AND back.other_id = f.reader_id
) AS DOUBLE PRECISION)"""


def strongest(reader: int, most: int) -> dict[int, float]:
    """Whom the reader follows, each with the strength of the tie: from 1 to 4."""
    statement = f"""
        SELECT f.other_id, {STRENGTH} AS strength FROM newsrec_follow f
        WHERE f.reader_id = %s AND {COUNTS} ORDER BY strength DESC, f.other_id LIMIT %s"""
    return dict(sql.rows(statement, reader, most))


def hidden(readers: Iterable[int], others: Collection[int]) -> set[tuple[int, int]]:
    """The pairs of a reader and another whom they mustn't be shown."""
    if not others:
        return set()
    # Each reader's few blocks are walked: the plus keeps SQLite from trying every pair instead.
    theirs, among = sql.listed(readers), sql.listed(others)
    statement = f"""
        SELECT reader_id, other_id FROM newsrec_block
            WHERE reader_id IN {theirs} AND +other_id IN {among}
        UNION SELECT other_id, reader_id FROM newsrec_block
            WHERE other_id IN {theirs} AND +reader_id IN {among}
        UNION SELECT reader_id, other_id FROM newsrec_mute
            WHERE reader_id IN {theirs} AND +other_id IN {among}"""
    return set(sql.rows(statement))
