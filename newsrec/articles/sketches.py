"""The sketches by which copies are found. MongoDB holds them apart, to keep articles small."""

from collections.abc import Collection, Iterable

from pymongo import ReplaceOne

from newsrec.storage import mongo
from newsrec.storage.mongo import Document
from newsrec.text.copies import Sketched
from newsrec.text.sketch import Sketch

# Bounds a write's work when thousands of articles are written from one template.
_MOST_FOUND = 5000


def resembling(sketches: Iterable[Sketch]) -> list[Sketched]:
    """Returns the articles of every set of copies that one of these sketches may belong to."""
    keys = {key for sketch in sketches for key in (*sketch.keys, *sketch.verbatim().keys)}
    found = mongo.database()["sketches"].find({"keys": {"$in": list(keys)}}, ["copy_set"])
    return in_sets({each["copy_set"] for each in found.limit(_MOST_FOUND)})


def in_sets(copy_sets: Collection[int]) -> list[Sketched]:
    if not copy_sets:
        return []
    found = mongo.database()["sketches"].find({"copy_set": {"$in": list(copy_sets)}})
    return [_decoded(each) for each in found]


def save(articles: Iterable[Sketched]) -> None:
    writes = [ReplaceOne({"_id": each.number}, _encoded(each), upsert=True) for each in articles]
    if writes:
        mongo.database()["sketches"].bulk_write(writes, ordered=False)


def _encoded(article: Sketched) -> Document:
    return vars(article.sketch) | {"copy_set": article.copy_set, "boilerplate": article.boilerplate}


def _decoded(document: Document) -> Sketched:
    number, copy_set, boilerplate = map(document.pop, ("_id", "copy_set", "boilerplate"))
    sketch = Sketch(keys=tuple(document.pop("keys")), **document)
    return Sketched(number, sketch, copy_set, boilerplate)
