"""The connection to MongoDB, its collections' indexes, and the version of their format."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, TypeAlias
from urllib.parse import parse_qs, urlsplit

from django.conf import settings
from pymongo import MongoClient, ReturnDocument
from pymongo.collation import Collation
from pymongo.database import Database
from pymongo.errors import BulkWriteError, ServerSelectionTimeoutError

from newsrec.base.errors import UserError
from newsrec.base.parts import in_parts
from newsrec.base.picture_addresses import PREFIX
from newsrec.storage.breaker import Breaker

Document: TypeAlias = dict[str, Any]

FORMAT = 6
NEXT = "_next"  # ends a collection's name until it is swapped in
_DUPLICATE_KEY = 11000
BY_TERM = [("block", -1), ("terms", 1)]
_INDEXES = {
    "articles": [
        [("number", 1)],
        [("published_at", 1)],
        [("kind", 1), ("number", 1), ("updated_at", 1)],
        [("changed_at", 1), ("number", 1), ("revision", 1)],
    ],
    "sketches": [[("keys", 1)], [("copy_set", 1)]],
    "search": [BY_TERM, [("languages", 1)]],
    "showings": [[("article", 1), ("page", 1), ("surface", 1)]],
}
# Fields of articles that many lack, and whose indexes leave those out.
_SETS = ("copy_of", "fixed_copy_of", "story", "fixed_story", "analysis.story")
_SPARSE = (*_SETS, "canonical_url", "guid", "former_ids", "unindexed", "written_in")
# An article's own headline and its test's winner, which are found whatever their case and marks.
HEADLINES = ("title", "headline.title")
AS_TYPED = Collation("en", strength=2, alternate="shifted")
# The names of earlier formats' indexes.
_RETIRED = {"articles": {f"{name}_1" for name in ("url", *_SETS)}, "search": {"terms_1__id_-1"}}


class _Server:
    def __init__(self) -> None:
        wait = round(settings.STORE_TIMEOUTS.server * 1000)
        usual: dict[str, Any] = {
            "serverSelectionTimeoutMS": wait,
            # A heartbeat that is late by this much ends every operation on that server.
            "connectTimeoutMS": max(2000, wait),
            "heartbeatFrequencyMS": wait // 2,
            "w": "majority",  # or a failover could undo a write that was acknowledged
            "wTimeoutMS": 3 * wait,
        }
        given = {name.lower() for name in parse_qs(urlsplit(settings.MONGO_URL).query)}
        self._client: MongoClient[Document] = MongoClient(
            settings.MONGO_URL,
            journal=True,
            readPreference="primary",  # changes are found by the clock of the one that made them
            **{name: value for name, value in usual.items() if name.lower() not in given},
        )
        self._database = self._client[settings.MONGO_DATABASE]
        self._was_up = False
        self._breaker = Breaker("MongoDB", lambda: self._database.command("ping"))

    def database(self) -> Database[Document]:
        """Returns the database. With no primary, operations share one wait instead of one each."""
        if any(each.is_writable for each in self._client.topology_description.known_servers):
            self._was_up = True
        elif self._was_up:
            self._breaker.trip()
            if not self._breaker.closes_within(settings.STORE_TIMEOUTS.server):
                raise ServerSelectionTimeoutError("it has no server that takes writes")
        return self._database


_server = cache(_Server)


def database() -> Database[Document]:
    return _server().database()


def migrate(upgrade: Callable[[int], None]) -> None:
    """Makes the indexes, and calls `upgrade` with the stored format if that is an earlier one."""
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
    for field in _SPARSE:
        database()["articles"].create_index(field, name=field, sparse=True)
    for field in HEADLINES:
        database()["articles"].create_index(field, name=field, sparse=True, collation=AS_TYPED)
    uploaded = {"image_url": {"$gt": PREFIX, "$lt": f"{PREFIX}~"}}
    database()["articles"].create_index("image_url", partialFilterExpression=uploaded)
    if stored and stored["version"] < FORMAT:
        for name, retired in _RETIRED.items():
            for index in retired.intersection(database()[name].index_information()):
                database()[name].drop_index(index)
        upgrade(stored["version"])
        database()["meta"].update_one({"_id": "format"}, {"$set": {"version": FORMAT}})


def each_in(values: Iterable[Any]) -> Iterator[Document]:
    """Returns `$in` conditions that cover the values, each within a command's limit of 16 MB."""
    return ({"$in": part} for part in in_parts(values))


def swap_in(name: str, documents: Iterable[Document]) -> int:
    """Replaces a collection all at once. Until then, and on any failure, the old one stands."""
    begin_next(name)
    count = add_to_next(name, documents)
    swap_in_next(name)
    return count


def begin_next(name: str) -> None:
    """Makes the empty collection that is to replace this one."""
    database().drop_collection(name + NEXT)
    database().create_collection(name + NEXT)


def add_to_next(name: str, documents: Iterable[Document]) -> int:
    """Adds documents to a collection's replacement, and counts them. One it has already stands."""
    count = 0
    for batch in in_parts(documents, 2000):
        try:
            database()[name + NEXT].insert_many(batch, ordered=False)
        except BulkWriteError as error:
            faults = (*error.details["writeErrors"], *error.details["writeConcernErrors"])
            if any(fault["code"] != _DUPLICATE_KEY for fault in faults):
                raise
        count += len(batch)
    return count


def swap_in_next(name: str) -> None:
    database()[name + NEXT].rename(name, dropTarget=True)
