"""The search index: each article's terms, in their own collection so that articles stay small."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import compress
from typing import NamedTuple

import numpy as np
from pymongo import ReplaceOne

from newsrec.articles.search import postings
from newsrec.articles.search.postings import Postings, collection
from newsrec.articles.search.terms import (
    Wanted,
    character_terms,
    compound_terms,
    wanted_by,
    word_terms,
)
from newsrec.storage.mongo import Document
from newsrec.text.language.detection import possible_languages
from newsrec_core.arrays import Mask, padded

SEARCHED = ("title", "summary", "author", "publisher", "keywords", "tags", "body")
WORDS_AN_ARTICLE = 600
TERMS_AN_ARTICLE = 2000
WORDS_A_QUERY = 16
MOST_FOUND = 2000


class Match(NamedTuple):
    """How well an article matches a query. The lowest is the best."""

    not_in_headline: int
    inexact: int


def put(documents: Iterable[Document]) -> None:
    writes = [ReplaceOne({"_id": each["number"]}, _entry(each), upsert=True) for each in documents]
    if writes:
        collection().bulk_write(writes, ordered=False)


def put_in_blocks() -> None:
    """Gives a block to each entry that was stored without one."""
    block = {"$toInt": {"$floor": {"$divide": ["$_id", postings.BLOCK]}}}
    collection().update_many({"block": {"$exists": False}}, [{"$set": {"block": block}}])


def find(query: str, among: Mask | None = None) -> dict[int, Match]:
    """Returns the latest articles that have every word of the query, by number.

    A query is too short to tell its language, so each article is asked in its own.
    `among` says, by number, which articles to search, if not all.
    """
    languages: list[str] = collection().distinct("languages") if query else []
    readings = {language: wanted_by(query, language) for language in languages}
    if not any(wanted.needed for wanted in readings.values()):
        return {}
    found: dict[int, Match] = {}
    for part in postings.latest_first():
        start, size = part.numbers.start, len(part.numbers)
        searched = np.ones(size, bool) if among is None else padded(among[start:][:size], size)
        found |= _matches(part, searched, readings)
        if len(found) >= MOST_FOUND:
            break
    return {number: found[number] for number in sorted(found, reverse=True)[:MOST_FOUND]}


def _matches(part: Postings, searched: Mask, readings: dict[str, Wanted]) -> dict[int, Match]:
    """Returns the articles that have every word, as it is read in a language of theirs."""
    with_all = {name: _with_all(part, searched, each.needed) for name, each in readings.items()}
    if not (likely := np.asarray(np.any(list(with_all.values()), axis=0))).any():
        return {}
    exact = sorted({term for wanted in readings.values() for term in wanted.exact})
    needed = {term for wanted in readings.values() for each in wanted.needed for term in each}
    has_exact = np.column_stack([part.having([term], likely) for term in exact])
    alike = {"languages": "$languages", "headline": _those_in("headline", needed.union(exact))}
    found = {}
    for entry, places in part.grouped(likely, alike):
        if not (own := readings.keys() & entry["languages"]):
            continue
        theirs = places[np.any([with_all[each][places] for each in own], axis=0)]
        match = cache(partial(_best_match, [readings[each] for each in own], entry["headline"]))
        for place, has in zip(theirs.tolist(), has_exact[theirs].tolist(), strict=True):
            found[part.numbers[place]] = match(frozenset(compress(exact, has)))
    return found


def _with_all(part: Postings, searched: Mask, needed: Sequence[frozenset[str]]) -> Mask:
    # Longer words tend to be rarer, and leave fewer blocks to read for the others.
    for terms in sorted(needed[:WORDS_A_QUERY], key=lambda each: -max(map(len, each))):
        searched = part.having(terms, searched)
    return searched & bool(needed)


def _those_in(field: str, terms: set[str]) -> Document:
    """Returns an expression for those of the terms that are in an entry's field."""
    is_there = {"$in": ["$$this", f"${field}"]}
    return {"$filter": {"input": {"$literal": list(terms)}, "cond": is_there}}


def _best_match(readings: list[Wanted], headline: list[str], terms: frozenset[str]) -> Match:
    def match(wanted: Wanted) -> Match:
        lacking = sum(each.isdisjoint(headline) for each in wanted.needed)
        return Match(lacking, len(wanted.exact.difference(terms if lacking else headline)))

    return min(map(match, readings))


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
        "block": postings.block_of(document["number"]),
        "languages": languages,
        "headline": headline,
        "terms": terms,
    }
