"""Reads which articles have a term, by the index.

MongoDB would check a query's further terms by going through each article's, which takes several
times as long as reading every term's articles and comparing those here.
"""

from collections.abc import Iterable, Iterator
from time import monotonic
from typing import Any

import numpy as np
from pymongo.collection import Collection
from pymongo.errors import ExecutionTimeout

from newsrec.storage import mongo
from newsrec.storage.mongo import Document
from newsrec_core.arrays import Integers, Mask

# The index is in blocks of so many numbers. An article's terms are all over the alphabet, and in
# one list they would each rewrite a page of their own.
BLOCK = 256
_FIRST_PART, _LARGEST_PART = 16, 256  # blocks
_MOST_SECONDS = 2


class TooSlow(Exception):
    def __init__(self) -> None:
        super().__init__("That search took too long. Try a rarer word.")


class Postings:
    """One search's reads of some whole blocks. Its masks have a place for each of their numbers."""

    def __init__(self, numbers: range, deadline: float) -> None:
        self.numbers, self._deadline = numbers, deadline
        self._terms: dict[str, tuple[Mask, Mask]] = {}  # who has it, and which blocks were read

    def having(self, terms: Iterable[str], among: Mask) -> Mask:
        """Returns those of the articles that have any of the terms."""
        blocks = np.asarray(among.reshape(-1, BLOCK).any(axis=1))
        return np.asarray(among & np.any([self._of(term, blocks) for term in terms], axis=0))

    def grouped(self, among: Mask, by: Document) -> Iterator[tuple[Document, Integers]]:
        """Yields each value that an expression has for these articles, with their places."""
        numbers = np.flatnonzero(among) + self.numbers.start
        return self._grouped({"_id": {"$in": numbers.tolist()}}, by)

    def _of(self, term: str, blocks: Mask) -> Mask:
        if term not in self._terms:
            self._terms[term] = np.zeros(len(self.numbers), bool), np.zeros_like(blocks)
        found, read = self._terms[term]
        if unread := (np.flatnonzero(blocks & ~read) + block_of(self.numbers.start)).tolist():
            condition = {"block": {"$in": unread}, "terms": term}
            for _, places in self._grouped(condition, None, hint=dict(mongo.BY_TERM)):
                found[places] = True
            read |= blocks
        return found

    def _grouped(
        self, condition: Document, by: Document | None, **options: Any
    ) -> Iterator[tuple[Document, Integers]]:
        stages = [{"$match": condition}, {"$group": {"_id": by, "numbers": {"$push": "$_id"}}}]
        if (left := round((self._deadline - monotonic()) * 1000)) <= 0:
            raise TooSlow
        try:
            for group in collection().aggregate(stages, maxTimeMS=left, **options):
                yield group["_id"], np.array(group["numbers"]) - self.numbers.start
        except ExecutionTimeout:
            raise TooSlow from None


def latest_first() -> Iterator[Postings]:
    """Yields the whole index in ever larger parts, which share one time limit."""
    last = collection().find_one({}, ["_id"], sort=[("_id", -1)])
    end, size = block_of(last["_id"]) + 1 if last else 0, _FIRST_PART
    deadline = monotonic() + _MOST_SECONDS
    while end > 0:
        yield Postings(range(max(end - size, 0) * BLOCK, end * BLOCK), deadline)
        end, size = end - size, min(4 * size, _LARGEST_PART)


def block_of(number: int) -> int:
    return number // BLOCK


def collection() -> Collection[Document]:
    return mongo.database()["search"]
