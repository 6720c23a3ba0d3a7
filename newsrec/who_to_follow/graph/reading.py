"""Reads the graph out of the stores, with each pair packed into one key as in `rows`."""

from collections import defaultdict

import numpy as np

from newsrec.base.parts import in_parts
from newsrec.models import Follow, Unfollow
from newsrec.social import accounts
from newsrec.storage import mongo, results, sql
from newsrec.who_to_follow.graph.store import GraphPosition
from newsrec_core.arrays import Integers

INTERESTS = 3  # of a reader's categories
_AT_ONCE = 500_000


def end() -> GraphPosition:
    """Returns the ids of the last follow and the last unfollow."""
    # Read in this order, a follow that is made again after a later unfollow is later too.
    return GraphPosition(sql.last_id(Follow), sql.last_id(Unfollow))


def follows(after: int, until: int) -> Integers:
    return _pairs("newsrec_follow", after, until)


def unfollows(after: int, until: int) -> Integers:
    return _pairs("newsrec_unfollow", after, until)


def common_likes() -> dict[int, int]:
    """Returns the stored count of likes in common, by follow's key, for follows that have any."""
    key = _key("reader_id", "other_id")
    return dict(sql.rows(f"SELECT {key}, common_likes FROM newsrec_follow WHERE common_likes > 0"))


def likes() -> Integers:
    """Returns a key for each reader and article they liked, if they share their activity."""
    return _keys(f"""
        SELECT {_key("a.number", "e.article")}
        FROM newsrec_endorsement e CROSS JOIN newsrec_socialaccount a
        WHERE a.id = e.reader_id AND a.shares_activity""")


def groups() -> dict[str, list[int]]:
    """Returns the account numbers of each region's readers, and of those with each interest."""
    members = defaultdict(list)
    for region, number in sql.rows("""
        SELECT p.region, a.number FROM newsrec_readerprofile p CROSS JOIN newsrec_socialaccount a
        WHERE a.id = p.id AND p.region IS NOT NULL"""):
        members[group_of("region", region)].append(number)
    portraits = mongo.database()[results.READER_PORTRAITS].find({}, ["long_term.categories"])
    for part in in_parts(portraits):
        numbers = accounts.numbers_of(each["_id"] for each in part)
        for each in (each for each in part if each["_id"] in numbers):
            for interest in each["long_term"]["categories"][:INTERESTS]:
                members[group_of("category", interest["value"])].append(numbers[each["_id"]])
    return members


def group_of(facet: str, value: str) -> str:
    return f"{facet}:{value.casefold()}"


def _pairs(table: str, after: int, until: int) -> Integers:
    statement = f"SELECT {_key('reader_id', 'other_id')} FROM {table} WHERE id > %s AND id <= %s"
    starts = range(after, until, _AT_ONCE)
    parts = [_keys(statement, start, min(start + _AT_ONCE, until)) for start in starts]
    return np.concatenate([np.zeros(0, np.int64), *parts])


def _key(row: str, item: str) -> str:
    return f"(CAST({row} AS BIGINT) << 32) + {item}"


def _keys(statement: str, *values: int) -> Integers:
    return np.fromiter((key for (key,) in sql.rows(statement, *values)), np.int64)
