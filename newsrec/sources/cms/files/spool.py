"""Holds a file's posts and tables on disk, so that they can be joined in bounded memory."""

import pickle
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from tempfile import TemporaryFile
from typing import IO, Any


class Spool:
    """The posts in the order of the file, and the records that they name, by kind and key."""

    def __init__(self, posts: IO[bytes], database: sqlite3.Connection) -> None:
        self.count = 0  # of posts
        self.left_out = Counter[str]()  # the items that are no published posts, by cause
        self.site: dict[str, str] = {}  # what the file says of the whole site
        # Returns the first record of a kind and key, or None. It is for when all have been added.
        self.first = lru_cache(10_000)(self._first)
        self._posts, self._database = posts, database
        self._kinds: set[str] = set()

    def add_post(self, line: int, post: object) -> None:
        self.count += 1
        pickle.dump((line, post), self._posts)

    def posts(self) -> Iterator[tuple[int, Any]]:
        self._posts.seek(0)
        return (pickle.load(self._posts) for _ in range(self.count))

    def add(self, kind: str, key: str, value: object) -> None:
        self._kinds.add(kind)
        record = (kind, key, pickle.dumps(value))
        self._database.execute("INSERT INTO records VALUES (?, ?, ?)", record)

    def each(self, kind: str, key: str) -> list[Any]:
        """Returns the records of this kind and key, in the order that they were added."""
        query = "SELECT value FROM records WHERE kind = ? AND key = ? ORDER BY rowid"
        found = self._database.execute(query, (kind, key)) if kind in self._kinds else ()
        return [pickle.loads(value) for (value,) in found]

    def _first(self, kind: str, key: str) -> Any:
        return next(iter(self.each(kind, key)), None)


@contextmanager
def temporary() -> Iterator[Spool]:
    """Yields an empty spool, whose files have no name and are gone after the block."""
    with TemporaryFile(buffering=2**18) as posts, closing(sqlite3.connect("")) as database:
        database.executescript(
            "PRAGMA journal_mode = OFF; CREATE TABLE records (kind, key, value);"
            "CREATE INDEX by_key ON records (kind, key);"
        )
        yield Spool(posts, database)
