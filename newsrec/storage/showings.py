"""Records when each article was last shown in a list that has no reader, and so no exposure."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pymongo import UpdateOne
from pymongo.collection import Collection

from newsrec.storage import mongo
from newsrec.storage.mongo import Document


class Place(NamedTuple):
    article: int
    page: str
    surface: str


def save(times: Mapping[Place, int]) -> None:
    """Stores the times of showings. The latest stands, so repeats and any order are harmless."""
    writes = [
        UpdateOne(place._asdict(), {"$max": {"time": time}}, upsert=True)
        for place, time in times.items()
    ]
    if writes:
        _collection().bulk_write(writes, ordered=False)


def of_articles(articles: Iterable[int]) -> dict[Place, int]:
    found = (e for among in mongo.each_in(articles) for e in _collection().find({"article": among}))
    return {Place(each["article"], each["page"], each["surface"]): each["time"] for each in found}


def latest_since(time: int, most: int) -> list[int]:
    """Returns the articles of the latest showings since this time."""
    found = _collection().find({"time": {"$gte": time}}, sort=[("time", -1)], limit=most)
    return [each["article"] for each in found]


def _collection() -> Collection[Document]:
    return mongo.database()["showings"]
