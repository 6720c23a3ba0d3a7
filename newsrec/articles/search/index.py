"""The search index: each article's terms, in their own collection so that articles stay small."""

from collections.abc import Iterable

from pymongo import ReplaceOne
from pymongo.collection import Collection
from pymongo.errors import ExecutionTimeout

from newsrec.articles.search.terms import terms
from newsrec.storage import mongo
from newsrec.storage.mongo import Document
from newsrec.text.words import is_unspaced

SEARCHED = ("title", "summary", "author", "keywords", "tags", "body")
TERMS_AN_ARTICLE = 600
TERMS_A_QUERY = 16
MOST_FOUND = 2000
_MOST_MILLISECONDS = 2000


class TooSlow(Exception):
    pass


def put(documents: Iterable[Document]) -> None:
    writes = [ReplaceOne({"_id": each["number"]}, _entry(each), upsert=True) for each in documents]
    if writes:
        _collection().bulk_write(writes, ordered=False)


def find(query: str) -> dict[int, int]:
    """Returns the latest articles with every term: by number, how many their headline lacks."""
    wanted = terms(query)[:TERMS_A_QUERY]
    if not wanted:
        return {}
    lacking = {"$size": {"$setDifference": [{"$literal": wanted}, "$headline"]}}
    matches = _collection().find({"terms": {"$all": wanted}}, {"lacking": lacking})
    matches = matches.sort("_id", -1).hint(mongo.BY_TERM).limit(MOST_FOUND)
    try:
        return {entry["_id"]: entry["lacking"] for entry in matches.max_time_ms(_MOST_MILLISECONDS)}
    except ExecutionTimeout:
        raise TooSlow("That search took too long. Try a rarer word.") from None


def _entry(document: Document) -> Document:
    title = document["title"]
    # One character can be a whole word, so a headline's are terms too.
    headline = [*terms(title), *filter(is_unspaced, title)]
    values = (document.get(name) or "" for name in SEARCHED)
    text = "\n".join(value if isinstance(value, str) else " ".join(value) for value in values)
    everywhere = list(dict.fromkeys([*headline, *terms(text)]))
    return {"headline": headline, "terms": everywhere[:TERMS_AN_ARTICLE]}


def _collection() -> Collection[Document]:
    return mongo.database()["search"]
