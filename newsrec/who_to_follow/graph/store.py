"""Stores the nightly job's shortlists in MongoDB, with how far it had read the graph.

It is all account numbers, and whoever reads it checks them against SQL.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pymongo import ReplaceOne
from pymongo.collection import Collection

from newsrec.storage import mongo
from newsrec.storage.mongo import Document
from newsrec_core.arrays import Integers, Numbers

FORMAT = 2  # data of another format is ignored, and the next run makes it again


class GraphPosition(NamedTuple):
    """A position in the graph's history: the ids of the last follow and unfollow that were read."""

    follows: int = 0
    unfollows: int = 0


@dataclass(frozen=True)
class Shortlists:
    name: str
    width: int
    block: int = 256  # account numbers to a document

    def put(self, table: Numbers, numbers: Integers | None = None) -> None:
        """Replaces all stored rows with one for each of these ascending numbers (default: all)."""
        numbers = np.arange(len(table)) if numbers is None else numbers
        blocks, starts = np.unique(numbers // self.block, return_index=True)
        rows = np.column_stack((numbers.astype(np.int32), table))
        writes = [
            ReplaceOne({"_id": block}, {"rows": part.tobytes()}, upsert=True)
            for block, part in zip(blocks.tolist(), np.split(rows, starts)[1:], strict=True)
        ]
        if writes:
            self._blocks().bulk_write(writes, ordered=False)
        self._blocks().delete_many({"_id": {"$nin": blocks.tolist()}})

    def of(self, numbers: Sequence[int]) -> dict[int, list[int]]:
        """Returns the shortlists, best first, keyed by the number of each account that has one."""
        lists = {}
        for found in self._blocks().find({"_id": {"$in": [n // self.block for n in numbers]}}):
            rows = np.frombuffer(found["rows"], np.int32).reshape(-1, 1 + self.width)
            for number, *best in rows[np.isin(rows[:, 0], numbers)].tolist():
                lists[number] = [*filter(None, best)]
        return lists

    def _blocks(self) -> Collection[Document]:
        return mongo.database()[f"shortlists_{self.name}_{FORMAT}"]


TWO_HOPS = Shortlists("two_hops", 50)
CLOSERS = Shortlists("closers", 10)
CLOSERS_TODAY = Shortlists("closers_today", 10, block=4096)  # of those whom the day has touched
SIMILAR = Shortlists("similar", 10)


def closers_of(numbers: Sequence[int]) -> dict[int, list[int]]:
    return CLOSERS.of(numbers) | CLOSERS_TODAY.of(numbers)


def mark(name: str) -> GraphPosition | None:
    """Returns the position reached by the last `night` run, or by the last `merge` since."""
    found = _runs().find_one({"_id": name, "format": FORMAT})
    return GraphPosition(*found["mark"]) if found else None


def set_mark(name: str, reached: GraphPosition) -> None:
    _runs().update_one({"_id": name}, {"$set": {"format": FORMAT, "mark": reached}}, upsert=True)


def swap_in_popular(by_group: Mapping[str, list[int]]) -> None:
    documents = ({"_id": group, "accounts": best} for group, best in by_group.items())
    mongo.swap_in(f"popular_accounts_{FORMAT}", documents)


def popular(groups: Sequence[str]) -> dict[str, list[int]]:
    found = mongo.database()[f"popular_accounts_{FORMAT}"].find({"_id": {"$in": list(groups)}})
    return {each["_id"]: each["accounts"] for each in found}


def _runs() -> Collection[Document]:
    return mongo.database()["graph_runs"]
