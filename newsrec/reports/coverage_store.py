"""Stores each day's coverage and concentration, which can't be rebuilt from a trimmed log."""

from pymongo.collection import Collection

from newsrec.storage import mongo
from newsrec.storage.mongo import Document


def save(day: int, figures: Document) -> None:
    """Stores one day's figures. `day` counts from 1970, in UTC."""
    _days().replace_one({"_id": day}, figures, upsert=True)


def latest(days: int) -> list[Document]:
    """Returns the figures of the last so many days, oldest first."""
    return list(_days().find().sort("_id", -1).limit(days))[::-1]


def _days() -> Collection[Document]:
    return mongo.database()["coverage"]
