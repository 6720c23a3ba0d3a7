"""Holds a file's records on disk, so that posts can be joined to them in bounded memory."""

import pickle
import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import Any


class Spool:
    """Records by kind and key, in a temporary database that is gone once it is closed."""

    def __init__(self) -> None:
        self.counts = Counter[str]()
        self.left_out = Counter[str]()  # the items that are no published posts, by cause
        self._database = sqlite3.connect("")
        self._database.executescript(
            "PRAGMA journal_mode = OFF; CREATE TABLE records (kind, key, value);"
            "CREATE INDEX by_key ON records (kind, key);"
        )

    def add(self, kind: str, value: object, key: str = "") -> None:
        self.counts[kind] += 1
        record = (kind, key, pickle.dumps(value))
        self._database.execute("INSERT INTO records VALUES (?, ?, ?)", record)

    def each(self, kind: str, key: str = "") -> Iterator[Any]:
        """Yields the records of this kind and key, in the order that they were added."""
        if self.counts[kind]:
            query = "SELECT value FROM records WHERE kind = ? AND key = ? ORDER BY rowid"
            for (value,) in self._database.execute(query, (kind, key)):
                yield pickle.loads(value)

    def first(self, kind: str, key: str = "") -> Any:
        return next(self.each(kind, key), None)

    def close(self) -> None:
        self._database.close()
