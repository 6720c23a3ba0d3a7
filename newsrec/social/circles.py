"""Reads what the accounts that a reader follows have liked, for pages and the context route."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from newsrec.base import clock
from newsrec.social import accounts, ties
from newsrec.storage import sql
from newsrec_core.byline import Byline
from newsrec_core.circle import MOST_LIKES, Circle, Like
from newsrec_core.policy import Policy
from newsrec_core.reader import Choice, Reader
from newsrec_core.time import HOUR

_FRIENDS = """
    newsrec_socialaccount me CROSS JOIN newsrec_follow f CROSS JOIN newsrec_socialaccount friend"""
_FOLLOWED = "me.id = %s AND f.reader_id = me.number AND friend.number = f.other_id"
_IS_BYLINE = accounts.is_byline("friend.id")


def attached(reader: Reader, policy: Policy) -> Reader:
    """Returns the reader with their circle. One who follows nobody costs no query."""
    if not reader.profile.follows:
        return reader
    now = clock.now()
    likes = likes_for(reader.id, since=now - round(policy.friends_hours * HOUR))
    return replace(reader, circle=Circle.of(likes, bylines_followed(reader.id), now))


def likes_for(
    reader_id: str, since: int, articles: Collection[int] | None = None, friend: int | None = None
) -> list[Like]:
    """Returns the latest likes by the accounts that a reader follows, of those they may see."""
    among = "" if articles is None else f"AND +e.article IN {sql.listed(articles)}"
    theirs = "" if friend is None else f"AND f.other_id = {friend:d}"
    statement = f"""
        SELECT e.time, e.article, friend.id FROM {_FRIENDS} CROSS JOIN newsrec_endorsement e
        WHERE {_FOLLOWED} AND friend.shares_activity AND e.reader_id = friend.id
            AND e.time >= %s {among} {theirs} AND {ties.COUNTS}
        ORDER BY e.time DESC, e.article DESC LIMIT {MOST_LIKES}"""
    return [Like(*row) for row in sql.rows(statement, reader_id, since)]


def bylines_followed(reader_id: str) -> list[str]:
    statement = f"""
        SELECT friend.id FROM {_FRIENDS} WHERE {_FOLLOWED} AND {_IS_BYLINE} AND {ties.COUNTS}"""
    return [id for (id,) in sql.rows(statement, reader_id)]


def who_follow_anyone(reader_ids: Sequence[str]) -> list[str]:
    statement = f"""
        SELECT me.id FROM newsrec_socialaccount me WHERE me.id IN {sql.marks(reader_ids)}
            AND EXISTS (SELECT 1 FROM newsrec_follow f WHERE f.reader_id = me.number)"""
    return [id for (id,) in sql.rows(statement, *reader_ids)]


def bylines_hidden(reader_ids: Sequence[str]) -> list[tuple[str, Choice]]:
    """Returns an "off" choice for each author or publisher that a reader has muted or blocked."""
    statement = " UNION ".join(
        f"""SELECT me.id, friend.id FROM {_FRIENDS.replace("newsrec_follow", table)}
            WHERE me.id IN {sql.marks(reader_ids)} AND f.reader_id = me.number
                AND friend.number = f.other_id AND {_IS_BYLINE}"""
        for table in ("newsrec_block", "newsrec_mute")
    )
    return [
        (reader_id, Choice(*byline, "off"))
        for reader_id, other_id in sorted(sql.rows(statement, *reader_ids, *reader_ids))
        if (byline := Byline.of(other_id))
    ]
