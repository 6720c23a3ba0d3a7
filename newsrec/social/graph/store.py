"""What the night leaves in MongoDB: shortlists, and the graph that the day's changes apply to.

It is all account numbers, and whoever reads it checks them against SQL.
"""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import gridfs
import numpy as np
from pymongo import ReplaceOne
from pymongo.collection import Collection

from newsrec.storage import mongo
from newsrec.storage.mongo import Document
from newsrec_core.arrays import Numbers

FORMAT = 1  # anything of another is passed over, and the next run makes it again
BLOCK = 256  # accounts in a document
_CHUNK_BYTES = 4 * 2**20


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


def save_arrays(arrays: Mapping[str, np.ndarray], reached: Mark) -> None:
    """The record is written last, so it never lacks its files."""
    files = {
        name: (_files().upload_from_stream(name, array.tobytes()), array.dtype.str)
        for name, array in arrays.items()
    }
    record = {"format": FORMAT, "mark": reached, "files": files}
    _runs().replace_one({"_id": "night"}, record, upsert=True)
    for old in list(_files().find({"_id": {"$nin": [id for id, _ in files.values()]}})):
        _files().delete(old._id)


def load_arrays() -> dict[str, np.ndarray]:
    arrays = {}
    for name, (id, kind) in (_runs().find_one({"_id": "night"}) or {"files": {}})["files"].items():
        file = _files().open_download_stream(id)
        whole = np.empty(file.length, np.uint8)
        for start in range(0, file.length, _CHUNK_BYTES):
            whole[start : start + _CHUNK_BYTES] = np.frombuffer(file.readchunk(), np.uint8)
        arrays[name] = whole.view(kind)
    return arrays


def swap_in_popular(by_group: Mapping[str, list[int]]) -> None:
    documents = ({"_id": group, "accounts": best} for group, best in by_group.items())
    mongo.swap_in(f"popular_accounts_{FORMAT}", documents)


def popular(groups: Sequence[str]) -> dict[str, list[int]]:
    found = mongo.database()[f"popular_accounts_{FORMAT}"].find({"_id": {"$in": list(groups)}})
    return {each["_id"]: each["accounts"] for each in found}


def _runs() -> Collection[Document]:
    return mongo.database()["graph_runs"]


def _files() -> gridfs.GridFSBucket:
    return gridfs.GridFSBucket(mongo.database(), "graph_files", chunk_size_bytes=_CHUNK_BYTES)
