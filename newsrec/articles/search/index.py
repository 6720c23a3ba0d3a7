"""The search index: each article's terms, in their own collection so that articles stay small."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from pymongo import ReplaceOne
from pymongo.collection import Collection
from pymongo.errors import ExecutionTimeout

from newsrec.articles.search.terms import (
    Wanted,
    character_terms,
    compound_terms,
    wanted_by,
    word_terms,
)
from newsrec.storage import mongo
from newsrec.storage.mongo import Document
from newsrec.text.language.detection import possible_languages
from newsrec_core.arrays import Mask

SEARCHED = ("title", "summary", "author", "publisher", "keywords", "tags", "body")
WORDS_AN_ARTICLE = 600
TERMS_AN_ARTICLE = 2000
WORDS_A_QUERY = 16
MOST_FOUND = 2000
# The index is in blocks of so many numbers. An article's terms are all over the alphabet, and in
# one list they would each rewrite a page of their own.
BLOCK = 256
_MOST_MILLISECONDS = 2000


class TooSlow(Exception):
    pass


class Match(NamedTuple):
    """How well an article matches a query. The lowest is the best."""

    not_in_headline: int
    inexact: int


def put(documents: Iterable[Document]) -> None:
    writes = [ReplaceOne({"_id": each["number"]}, _entry(each), upsert=True) for each in documents]
    if writes:
        _collection().bulk_write(writes, ordered=False)


def put_in_blocks() -> None:
    """Gives a block to each entry that was stored without one."""
    block = {"$toInt": {"$floor": {"$divide": ["$_id", BLOCK]}}}
    _collection().update_many({"block": {"$exists": False}}, [{"$set": {"block": block}}])


def find(query: str, among: Mask | None = None) -> dict[int, Match]:
    """Returns the latest articles that have every word of the query, by number.

    A query is too short to tell its language, so each article is asked in its own.
    `among` says, by number, which articles to search, if not all.
    """
    languages: list[str] = _collection().distinct("languages") if query else []
    readings = {language: wanted_by(query, language) for language in languages}
    if not any(wanted.needed for wanted in readings.values()):
        return {}
    exact = {term for wanted in readings.values() for term in wanted.exact}
    needed = {term for wanted in readings.values() for each in wanted.needed for term in each}
    shown = {
        "languages": True,
        "headline": _those_in("headline", exact | needed),
        "terms": _those_in("terms", exact),
    }
    return {
        entry["_id"]: min(
            _match(entry, readings[each]) for each in readings.keys() & entry["languages"]
        )
        for entry in _latest(_condition(readings), shown, among)
    }


def _latest(condition: Document, shown: Document, among: Mask | None) -> list[Document]:
    enough = MOST_FOUND + BLOCK  # since a block's entries come in no order
    blocks: Document = {"$gte": 0}
    if among is not None:
        blocks = {"$in": np.unique(np.flatnonzero(among) // BLOCK).tolist()}

    def is_among(entry: Document) -> bool:
        return among is None or (entry["_id"] < len(among) and bool(among[entry["_id"]]))

    found = _collection().find({"block": blocks, **condition}, shown, batch_size=enough)
    found = found.sort("block", -1).hint(mongo.BY_TERM).limit(enough if among is None else 0)
    try:
        with found.max_time_ms(_MOST_MILLISECONDS):
            return nlargest(MOST_FOUND, islice(filter(is_among, found), enough), itemgetter("_id"))
    except ExecutionTimeout:
        raise TooSlow("That search took too long. Try a rarer word.") from None


def _condition(readings: dict[str, Wanted]) -> Document:
    alike = defaultdict(list)
    for language, wanted in readings.items():
        alike[wanted.needed[:WORDS_A_QUERY]].append(language)
    in_own_language = [
        {"languages": {"$in": languages}, "$and": _with_one_of_each(needed)}
        for needed, languages in alike.items()
    ]
    # The index is searched once for all languages, and `$nor` keeps the rest out of the plan.
    in_any = (frozenset().union(*each) for each in zip(*alike, strict=False))
    return {"$and": _with_one_of_each(in_any), "$nor": [{"$nor": in_own_language}]}


def _with_one_of_each(needed: Iterable[frozenset[str]]) -> list[Document]:
    return [{"terms": {"$in": sorted(terms)}} for terms in needed]


def _those_in(field: str, terms: set[str]) -> Document:
    """Returns an expression for those of the terms that are in an entry's field."""
    is_there = {"$in": ["$$this", f"${field}"]}
    return {"$filter": {"input": {"$literal": list(terms)}, "cond": is_there}}


def _match(entry: Document, wanted: Wanted) -> Match:
    lacking = sum(terms.isdisjoint(entry["headline"]) for terms in wanted.needed)
    return Match(lacking, len(wanted.exact.difference(entry["terms" if lacking else "headline"])))


def _entry(document: Document) -> Document:
    title, languages = document["title"], possible_languages(document)
    values = (document.get(name) or "" for name in SEARCHED)
    text = "\n".join(value if isinstance(value, str) else "\n".join(value) for value in values)
    headline = [*word_terms(title, languages, WORDS_AN_ARTICLE), *character_terms(title)]
    everywhere = [
        *headline,
        *compound_terms(title, languages),
        *word_terms(text, languages, WORDS_AN_ARTICLE),
        *character_terms(text),
    ]
    terms = list(dict.fromkeys(everywhere))[:TERMS_AN_ARTICLE]
    return {
        "block": document["number"] // BLOCK,
        "languages": languages,
        "headline": headline,
        "terms": terms,
    }


def _collection() -> Collection[Document]:
    return mongo.database()["search"]
