"""Keeps the last night's model in GridFS."""

import io
from functools import lru_cache

import gridfs
import numpy as np
from bson import ObjectId

from newsrec.offline.als.model import Model
from newsrec.offline.als.topics import TopicVectors
from newsrec.storage import mongo

FORMAT = 1
_NAME = f"als-{FORMAT}.npz"


def save(model: Model, topics: TopicVectors) -> None:
    """Stores a model. The one before stays, as a web process may be reading it."""
    file, earlier = io.BytesIO(), _versions()
    names = np.array(topics.names, str).reshape(-1, 2)
    arrays = {name: vars(model)[name] for name in Model.__annotations__}
    np.savez(file, allow_pickle=False, topics=names, topic_vectors=topics.vectors, **arrays)
    _files().upload_from_stream(_NAME, file.getvalue())
    for version in earlier[1:]:
        _files().delete(version)


def clear() -> None:
    for version in reversed(_versions()):
        _files().delete(version)


def latest() -> tuple[Model, TopicVectors] | None:
    versions = _versions()
    return _loaded(versions[0]) if versions else None


@lru_cache(1)
def _loaded(version: ObjectId) -> tuple[Model, TopicVectors]:
    with np.load(io.BytesIO(_files().open_download_stream(version).read())) as arrays:
        scalars = (float(arrays[name]) for name in ("median_seconds", "contrast", "regularization"))
        names = [(kind, value) for kind, value in arrays["topics"].tolist()]
        model = Model(arrays["articles"], arrays["factors"], *scalars)
        return model, TopicVectors(names, arrays["topic_vectors"])


def _versions() -> list[ObjectId]:
    """Returns the stored models' ids, newest first."""
    return [file._id for file in _files().find({"filename": _NAME}).sort("uploadDate", -1)]


def _files() -> gridfs.GridFSBucket:
    return gridfs.GridFSBucket(mongo.database(), "als_files")
