"""The sketches by which copies are found. MongoDB holds them apart, to keep articles small."""

from collections.abc import Collection, Iterable
from dataclasses import asdict

from pymongo import ReplaceOne

from newsrec.storage import mongo
from newsrec.storage.mongo import Document
from newsrec.text.copies.facts import Facts
from newsrec.text.copies.sets import Sketched
from newsrec.text.copies.sketch import Sketch

# Bounds a write's work when thousands of articles are written from one template.
_MOST_FOUND, _MOST_FOUND_A_SKETCH = 5000, 200


def resembling(sketches: Collection[Sketch]) -> list[Sketched]:
    """Returns the articles of every set of copies that one of these sketches may belong to."""
    most = min(_MOST_FOUND, _MOST_FOUND_A_SKETCH * len(sketches))
    identical = _sets_with({key for sketch in sketches for key in sketch.verbatim().keys}, most)
    return in_sets(identical | _sets_with({key for each in sketches for key in each.keys}, most))


def in_sets(copy_sets: Collection[int]) -> list[Sketched]:
    if not copy_sets:
        return []
    found = mongo.database()["sketches"].find({"copy_set": {"$in": list(copy_sets)}})
    return [_decoded(each) for each in found]


def save(articles: Iterable[Sketched]) -> None:
    writes = [ReplaceOne({"_id": each.number}, _encoded(each), upsert=True) for each in articles]
    if writes:
        mongo.database()["sketches"].bulk_write(writes, ordered=False)


def clear() -> None:
    mongo.database()["sketches"].delete_many({})


def _sets_with(keys: set[int], most: int) -> set[int]:
    """Returns the copy sets of the latest articles that have any of these keys."""
    found = mongo.database()["sketches"].find({"keys": {"$in": list(keys)}}, ["copy_set"])
    return {each["copy_set"] for each in found.hint([("keys", 1)]).sort("_id", -1).limit(most)}


def _encoded(article: Sketched) -> Document:
    placed = {"copy_set": article.copy_set, "boilerplate": article.boilerplate}
    return asdict(article.sketch) | placed


def _decoded(document: Document) -> Sketched:
    number, copy_set, boilerplate = map(document.pop, ("_id", "copy_set", "boilerplate"))
    keys, facts = tuple(document.pop("keys")), Facts(**document.pop("facts"))
    return Sketched(number, Sketch(keys=keys, facts=facts, **document), copy_set, boilerplate)
