"""Stores uploaded pictures in MongoDB, where every web machine finds them.

A document has the picture's path as `_id`, its JPEG as `content`, and `unused_since` until an
article is found to have it. The path is made from the content, so what it names never changes.
"""

from hashlib import sha256

from pymongo.collection import Collection

from newsrec.base.picture_addresses import path_of
from newsrec.storage import articles, mongo
from newsrec.storage.mongo import Document
from newsrec_core.time import DAY

UNUSED_KEPT_FOR = 7 * DAY


def collection() -> Collection[Document]:
    return mongo.database()["pictures"]


def add(jpeg: bytes, now: int) -> str:
    """Stores a picture, and returns its path."""
    path = path_of(sha256(jpeg).hexdigest()[:32])
    fields = {"$setOnInsert": {"content": jpeg}, "$set": {"unused_since": now}}
    collection().update_one({"_id": path}, fields, upsert=True)
    return path


def get(path: str) -> bytes | None:
    found = collection().find_one({"_id": path})
    return found["content"] if found else None


def get_for_readers(path: str) -> bytes | None:
    """Returns a picture only if some article has it that is neither withdrawn nor retracted."""
    standing = {"image_url": path, "withdrawn_at": None, "retraction": None}
    return get(path) if articles.collection().find_one(standing, ["_id"]) else None


def delete_unused(now: int) -> int:
    """Deletes and counts the pictures that no article has had for `UNUSED_KEPT_FOR`.

    A withdrawn article keeps its picture, as it may be restored. So does a source whose picture an
    editor replaced, as the editor may let go.
    """
    marks = {d["_id"]: d.get("unused_since") for d in collection().find({}, ["unused_since"])}
    unused = set(marks)
    for field in ("image_url", "held.image_url"):
        for among in mongo.each_in(sorted(unused)):
            unused -= set(articles.collection().distinct(field, {field: among}))
    marked = {path for path, since in marks.items() if since is not None}
    for among in mongo.each_in(marked - unused):
        collection().update_many({"_id": among}, {"$unset": {"unused_since": ""}})
    for among in mongo.each_in(unused - marked):
        collection().update_many({"_id": among}, {"$set": {"unused_since": now}})
    return collection().delete_many({"unused_since": {"$lt": now - UNUSED_KEPT_FOR}}).deleted_count
