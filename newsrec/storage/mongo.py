"""The connection to MongoDB, its collections' indexes, and the version of their format."""

from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import Any, TypeAlias

from django.conf import settings
from pymongo import MongoClient, ReturnDocument
from pymongo.database import Database

from newsrec.errors import UserError

Document: TypeAlias = dict[str, Any]

FORMAT = 2
BY_TERM = [("terms", 1), ("_id", -1)]
_INDEXES = {
    "articles": [
        [("number", 1)],
        [("published_at", 1)],
        [("copy_of", 1)],
        [("fixed_copy_of", 1)],
        [("changed_at", 1), ("number", 1), ("revision", 1)],
    ],
    "sketches": [[("keys", 1)], [("copy_set", 1)]],
    "search": [BY_TERM],
    "showings": [[("article", 1), ("page", 1), ("surface", 1)]],
}


@cache
def database() -> Database[Document]:
    client: MongoClient[Document] = MongoClient(
        settings.MONGO_URL, serverSelectionTimeoutMS=3000, connectTimeoutMS=3000, journal=True
    )
    return client[settings.MONGO_DATABASE]


def migrate() -> None:
    stored = database()["meta"].find_one_and_update(
        {"_id": "format"},
        {"$setOnInsert": {"version": FORMAT}},
        upsert=True,
        return_document=ReturnDocument.AFTER,
    )
    if stored and stored["version"] > FORMAT:
        raise UserError("MongoDB holds data from a later version of newsrec. Upgrade newsrec.")
    for name, indexes in _INDEXES.items():
        for keys in indexes:
            database()[name].create_index(keys)
    if stored and stored["version"] < FORMAT:
        from newsrec.storage.upgrades import upgrade  # it is built on this module

        upgrade(stored["version"])
        database()["meta"].update_one({"_id": "format"}, {"$set": {"version": FORMAT}})


def swap_in(name: str, documents: Iterable[Document]) -> int:
    """Replace a collection all at once. Until then, and on any failure, the old one stands."""
    database().drop_collection(f"{name}_next")
    building = database().create_collection(f"{name}_next")
    count, remaining = 0, iter(documents)
    while batch := list(islice(remaining, 2000)):
        building.insert_many(batch)
        count += len(batch)
    building.rename(name, dropTarget=True)
    return count
