"""Backs up MongoDB's collections, except those that the nightly jobs rebuild."""

from newsrec.base.parts import in_parts
from newsrec.ops.backup.archive import Archive, from_a_later_version
from newsrec.storage import mongo

# A model's record comes before its trees, and an article before its picture, so that none is saved
# without them.
KEPT = (
    *("meta", "articles", "pictures", "sketches", "search", "showings", "coverage", "groups"),
    *("rankers", "ranker_files.files", "ranker_files.chunks", "follow_rankers"),
)


def save(archive: Archive) -> None:
    for name in KEPT:
        archive.put(f"mongodb/{name}", mongo.database()[name].find().sort("_id"))
    archive.manifest["mongodb"] = {"format": mongo.FORMAT}


def check(archive: Archive) -> None:
    if archive.manifest["mongodb"]["format"] > mongo.FORMAT:
        raise from_a_later_version()


def load(archive: Archive) -> None:
    for name in archive.names_in("mongodb"):
        collection = mongo.database()[name]
        collection.delete_many({})
        at_once = 50 if name == "pictures" else 500
        for part in in_parts(archive.documents(f"mongodb/{name}"), at_once):
            collection.insert_many(part)
