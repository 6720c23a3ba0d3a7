"""Says which follows count, and how strong each is.

Every surface reads follows through here as it answers, so a block or a mute acts at once.
"""

from collections.abc import Collection, Iterable

from newsrec.storage import sql

LIKES_COUNTED = 8  # the most likes in common that count; they add up to 2 to a tie
LIKE_STRENGTH = 0.25
MUTUAL_STRENGTH = 1


def unblocked(one: str, other: str) -> str:
    """Returns a SQL condition that neither column's account has blocked the other's."""
    return _none_of(("block", one, other), ("block", other, one))


def unhidden(reader: str, other: str) -> str:
    """Returns a SQL condition that there is no block either way, and no mute by the reader."""
    return f"{unblocked(reader, other)} AND {_none_of(('mute', reader, other))}"


def _none_of(*bars: tuple[str, str, str]) -> str:
    return " AND ".join(
        f"NOT EXISTS (SELECT 1 FROM newsrec_{table} h WHERE h.reader_id = {a} AND h.other_id = {b})"
        for table, a, b in bars
    )


# SQL on the follow aliased `f`: whether it counts, and its strength.
COUNTS = unhidden("f.reader_id", "f.other_id")
STRENGTH = f"""CAST(1 + {LIKE_STRENGTH} * f.common_likes + {MUTUAL_STRENGTH} * (
    SELECT COUNT(*) FROM newsrec_follow back
    WHERE back.reader_id = f.other_id AND back.other_id = f.reader_id
) AS DOUBLE PRECISION)"""


def strongest(reader: int, most: int) -> dict[int, float]:
    """Returns the reader's strongest ties, from 1 to 4, keyed by the followed account's number."""
    statement = f"""
        SELECT f.other_id, {STRENGTH} AS strength FROM newsrec_follow f
        WHERE f.reader_id = %s AND {COUNTS} ORDER BY strength DESC, f.other_id LIMIT %s"""
    return dict(sql.rows(statement, reader, most))


def hidden(readers: Iterable[int], others: Collection[int]) -> set[tuple[int, int]]:
    """Returns the pairs of a reader and an account that a block or a mute hides from them."""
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
