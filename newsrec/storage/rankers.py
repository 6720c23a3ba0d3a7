"""Stores trained models: their arrays in GridFS, a record of each training, and which one serves.

The newest record whose status is `live` serves. So rolling one back brings back the one before.
"""

import io
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

import gridfs
from pymongo.collection import Collection

from newsrec.storage import mongo
from newsrec.storage.mongo import Document

if TYPE_CHECKING:  # which, as NumPy and Numba, `model list` would wait for in vain
    from newsrec_core.ranker import Ranker

LIVE, REJECTED, ROLLED_BACK = "live", "rejected", "rolled back"
_SAVED_WITHIN = timedelta(days=1)
_TREES = ("splits", "thresholds", "leaves")


def records() -> list[Document]:
    """Returns the record of every training, newest first."""
    return list(_records().find().sort("_id", -1))


def latest() -> Document | None:
    return _records().find_one(sort=[("_id", -1)])


def serving_version() -> int | None:
    found = _records().find_one({"status": LIVE}, ["_id"], sort=[("_id", -1)])
    return found["_id"] if found else None


def save(model: "Ranker", features: Sequence[str], record: Document) -> int:
    """Stores a model's arrays and only then its record, and returns the new version."""
    import numpy as np

    arrays = {name: getattr(model.forest, name) for name in _TREES}
    if model.network:
        arrays |= model.network.inputs._asdict()
        arrays |= {name: getattr(model.network, name) for name in model.network._fields[1:]}
    packed = io.BytesIO()
    np.savez_compressed(packed, **arrays)
    version: int = (latest() or {"_id": 0})["_id"] + 1
    file = _files().upload_from_stream(f"ranker-{version}.npz", packed.getvalue())
    facts = {
        "_id": version,
        "file": file,
        "features": list(features),
        "seen_until": model.seen_until,
    }
    _records().insert_one(record | facts)
    return version


def load(version: int | None, features: Sequence[str]) -> "Ranker | None":
    """Returns a model, or None if it is missing or uses an unknown feature. Beat then retrains."""
    import numpy as np

    from newsrec_core.arrays import numbers
    from newsrec_core.forest import Forest
    from newsrec_core.network import Inputs, Network
    from newsrec_core.ranker import Ranker

    if (record := _records().find_one({"_id": version})) is None:
        return None
    with np.load(io.BytesIO(_files().open_download_stream(record["file"]).read())) as stored:
        arrays = dict(stored)
    rows = numbers(features.index(name) if name in features else -1 for name in record["features"])
    for name in arrays.keys() & {"splits", "rows"}:
        arrays[name] = rows[arrays[name]]
        if arrays[name].min() < 0:
            return None
    network = None
    if "rows" in arrays:
        inputs = Inputs(*(arrays[name] for name in Inputs._fields))
        network = Network(inputs, *(arrays[name] for name in Network._fields[1:]))
    forest = Forest(*(arrays[name] for name in _TREES))
    return Ranker(forest, network, record["seen_until"], record["_id"])


def serve(version: int) -> None:
    """Makes this version the one that serves. Version 0 is the weighted score."""
    set_status(version, LIVE)
    later = {"_id": {"$gt": version}, "status": LIVE}
    _records().update_many(later, {"$set": {"status": ROLLED_BACK}})


def set_status(version: int, status: str) -> None:
    _records().update_one({"_id": version}, {"$set": {"status": status}})


def delete(versions: Sequence[int], now: datetime) -> None:
    """Deletes these models, and the arrays of any training killed before it wrote its record."""
    _records().delete_many({"_id": {"$in": list(versions)}})
    unnamed = {"_id": {"$nin": _records().distinct("file")}}
    for file in _files().find(unnamed | {"uploadDate": {"$lt": now - _SAVED_WITHIN}}):
        _files().delete(file._id)


def _records() -> Collection[Document]:
    return mongo.database()["rankers"]


def _files() -> gridfs.GridFSBucket:
    return gridfs.GridFSBucket(mongo.database(), "ranker_files")
