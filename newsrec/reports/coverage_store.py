"""Stores each day's coverage and concentration, which can't be rebuilt from a trimmed log."""

from datetime import date

from pymongo.collection import Collection

from newsrec.storage import mongo
from newsrec.storage.mongo import Document

FIRST_DAY = date(1970, 1, 1)


def save(day: int, figures: Document) -> None:
    """Stores one day's figures. `day` counts from `FIRST_DAY`, on the site's calendar."""
    _days().replace_one({"_id": day}, figures, upsert=True)


def latest(days: int) -> list[Document]:
    """Returns the figures of the last so many days, oldest first."""
    return list(_days().find().sort("_id", -1).limit(days))[::-1]


def _days() -> Collection[Document]:
    return mongo.database()["coverage"]
