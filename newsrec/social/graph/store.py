"""What the night leaves in MongoDB: shortlists, and how far it had read the graph.

It is all account numbers, and whoever reads it checks them against SQL.
"""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pymongo import ReplaceOne
from pymongo.collection import Collection

from newsrec.storage import mongo
from newsrec.storage.mongo import Document
from newsrec_core.arrays import Numbers

FORMAT = 1  # anything of another is passed over, and the next run makes it again
BLOCK = 256  # accounts in a document


class Mark(NamedTuple):
    """The last follow and the last unfollow that something has seen."""

    follows: int = 0
    unfollows: int = 0


@dataclass(frozen=True)
class Shortlists:
    name: str
    width: int

    def put(self, table: Numbers) -> None:
        """Only the blocks that differ are written."""
        stored = {each["_id"]: each["sum"] for each in self._blocks().find({}, ["sum"])}
        blocks = [table[start : start + BLOCK] for start in range(0, len(table), BLOCK)]
        writes = [
            ReplaceOne({"_id": place}, {"sum": checksum, "rows": block.tobytes()}, upsert=True)
            for place, block in enumerate(blocks)
            if (checksum := zlib.crc32(block.data)) != stored.get(place)
        ]
        if writes:
            self._blocks().bulk_write(writes, ordered=False)
        self._blocks().delete_many({"_id": {"$gte": len(blocks)}})

    def of(self, numbers: Sequence[int]) -> Iterator[list[int]]:
        """Each account's, best first."""
        found = self._blocks().find({"_id": {"$in": [number // BLOCK for number in numbers]}})
        blocks = {each["_id"]: np.frombuffer(each["rows"], "<i4") for each in found}
        for number in numbers:
            start, block = number % BLOCK * self.width, blocks.get(number // BLOCK, np.zeros(0))
            yield [*filter(None, block[start : start + self.width].tolist())]

    def _blocks(self) -> Collection[Document]:
        return mongo.database()[f"shortlists_{self.name}_{FORMAT}"]


TWO_HOPS = Shortlists("two_hops", 50)
CLOSERS = Shortlists("closers", 10)
SIMILAR = Shortlists("similar", 10)


def mark(name: str) -> Mark | None:
    """That of the last `night`, or of the last `merge` since."""
    found = _runs().find_one({"_id": name, "format": FORMAT})
    return Mark(*found["mark"]) if found else None


def set_mark(name: str, reached: Mark) -> None:
    _runs().update_one({"_id": name}, {"$set": {"format": FORMAT, "mark": reached}}, upsert=True)


def swap_in_popular(by_group: Mapping[str, list[int]]) -> None:
    documents = ({"_id": group, "accounts": best} for group, best in by_group.items())
    mongo.swap_in(f"popular_accounts_{FORMAT}", documents)


def popular(groups: Sequence[str]) -> dict[str, list[int]]:
    found = mongo.database()[f"popular_accounts_{FORMAT}"].find({"_id": {"$in": list(groups)}})
    return {each["_id"]: each["accounts"] for each in found}


def _runs() -> Collection[Document]:
    return mongo.database()["graph_runs"]
