"""Stores jobs' results in MongoDB: portraits, groups' favourites and readers' stored lists."""

from collections.abc import Mapping
from itertools import product

from pymongo import ReplaceOne

from newsrec.storage import mongo
from newsrec.storage.mongo import Document
from newsrec_core.arrays import Numbers, numbers

ARTICLE_PORTRAITS = "article_portraits"
READER_PORTRAITS = "reader_portraits"
STORED_LISTS = "stored_lists"
GROUPS = "groups"
ABOUT_READERS = (READER_PORTRAITS, STORED_LISTS)


def update_hot_portraits(portraits: list[Document]) -> None:
    """Saves the portraits of the articles that may be hot, and zeroes all others' hot values."""
    collection = mongo.database()[ARTICLE_PORTRAITS]
    if portraits:
        writes = [ReplaceOne({"_id": each["_id"]}, each, upsert=True) for each in portraits]
        collection.bulk_write(writes, ordered=False)
    warm = {each["_id"] for each in collection.find({"hot_value": {"$gt": 0}}, ["_id"])}
    for cooled in mongo.each_in(warm - {each["_id"] for each in portraits}):
        collection.update_many({"_id": cooled}, {"$set": {"hot_value": 0.0}})


def swap_in_groups(groups: Mapping[str, Numbers]) -> None:
    documents = ({"_id": name, "favourites": best.tolist()} for name, best in groups.items())
    mongo.swap_in(GROUPS, documents)


def groups() -> dict[str, Numbers]:
    return {each["_id"]: numbers(each["favourites"]) for each in mongo.database()[GROUPS].find()}


def stored_list(reader_id: str) -> list[int]:
    found = mongo.database()[STORED_LISTS].find_one({"_id": reader_id})
    return found["articles"] if found else []


def forget_readers(reader_ids: list[str]) -> None:
    """Deletes readers' results, also from a collection that a job is filling or died filling."""
    for name, end, among in product(ABOUT_READERS, (mongo.NEXT, ""), mongo.each_in(reader_ids)):
        mongo.database()[name + end].delete_many({"_id": among})
