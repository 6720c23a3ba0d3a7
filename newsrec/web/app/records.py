"""What SQL has on a reader that every page needs. It is cached, so that a page makes no query."""

from functools import partial
from typing import NamedTuple

import orjson

from newsrec.storage import deadlines, sql
from newsrec.storage.log import erasures
from newsrec.storage.reader_cache import ReaderCache

_FOLLOWS = "SELECT article, since FROM newsrec_storyfollow WHERE reader_id = %s ORDER BY since DESC"
_TOLD = """
    SELECT article, MAX(corrected_at) FROM newsrec_shownnotice WHERE reader_id = %s
    GROUP BY article"""
_UNSEEN = """
    SELECT 1 FROM newsrec_socialaccount a CROSS JOIN newsrec_notification n
    WHERE a.id = %s AND n.reader_id = a.number AND n.seen_at IS NULL LIMIT 1"""


class ReaderRecords(NamedTuple):
    is_gone: bool = False  # they were erased or merged into another
    follows: tuple[tuple[int, int], ...] = ()  # a story's piece, and since when; the latest first
    told: tuple[tuple[int, int], ...] = ()  # an article, and the time of the last notice shown
    has_unseen: bool = False  # notifications, though the inbox may leave them out

    @classmethod
    def of(cls, reader_id: str) -> "ReaderRecords":
        """Returns a reader's records. Raises StoreDown if neither store can give them."""
        cache = ReaderCache(reader_id)
        found = cls(*orjson.loads(cache.get("records", partial(deadlines.sql, _read, reader_id))))
        if found.is_gone:
            cache.clear()  # since nothing may stay under an erased id
        return found


def _read(reader_id: str) -> bytes:
    follows, told, unseen = (sql.rows(query, reader_id) for query in (_FOLLOWS, _TOLD, _UNSEEN))
    return orjson.dumps([bool(erasures.gone_since([reader_id], 0)), follows, told, bool(unseen)])
