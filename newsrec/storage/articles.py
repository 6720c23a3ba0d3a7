"""Stores and queries articles in MongoDB.

A document has the article's id as `_id`, the columns that have a value, and:

- `number`, which is permanent, and `version`, which goes up with each change;
- `copy_of` and `analysis`, which are derived from the text, and leave the version alone;
- `fixed_copy_of` and `fixed_story`, where an editor has corrected those;
- `revision` and `changed_at`, by the server's clock, which move with any write, derived or not,
  and are how web processes find what has changed;
- `headline`, the winner of its headline test, which cards have in place of its own;
- `moved_by`, if an import moved its times;
- `update_arrived_at`, if `updated_at` was a little ahead when it came, and so counts from then;
- `held`, which has the source's last value of each field that an editor holds;
- `unpublished`, if it was withdrawn as a draft or the like, or `gone` if because its page had;
- `from_page`, `page_gave_text` and `outside_feed`, which are its sources' notes;
- `canonical_url`, `former_ids`, and a CMS's `guid` and `post_id`, by which it is known again;
- `brought_by` and `shared_with`, which say what sources its editions came from;
- `twins`, the other numbers under which it was served or read before it was joined;
- `unindexed`, its time of publication, while search and copies have yet to take it in.

A twin that was joined into another article leaves a withdrawn stub, with that article's number in
`joined_to`, and all that it had in `was`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any

from pymongo import DeleteOne, ReplaceOne, UpdateMany, UpdateOne
from pymongo.collection import Collection

from newsrec.storage import mongo
from newsrec.storage.mongo import Document
from newsrec.text.language.tags import base_language
from newsrec.text.stories.given import given_story
from newsrec_core.arrays import Numbers, numbers
from newsrec_core.article import Article
from newsrec_core.byline import authors_in
from newsrec_core.catalogue import Catalogue
from newsrec_core.main_languages import NEWEST, ONE_IN, is_main
from newsrec_core.time import NEVER

# A write may become visible a little after the time that it is stamped with.
_COMMIT_LAG = timedelta(seconds=3)
_SET_NAMES = ("number", "copy_of", "fixed_copy_of")
_STORY_NAMES = ("story", "fixed_story", "analysis.story")
_FACTS = [
    "number",
    "published_at",
    "expires_at",
    "withdrawn_at",
    "category",
    "publisher",
    "author",
    "language",
    "written_in",
    "access",
    "kind",
    "updated_at",
    "update_arrived_at",
    "editions",
    "story",
    "tags",
    "keywords",
    "copy_of",
    "analysis",
    "fixed_copy_of",
    "fixed_story",
    "former_ids",
    "twins",
    "joined_to",
]
_NOTES = {"held", "unpublished", "moved_by", "guid", "post_id", "brought_by", "shared_with"}
WITHOUT_TEXT = {"body": False, "body_html": False, "held": False, "was": False}
NO_STUB = {"joined_to": {"$exists": False}}


def collection() -> Collection[Document]:
    return mongo.database()["articles"]


def get(article_id: str) -> Document | None:
    return by_id([article_id]).get(article_id)


def by_id(ids: Iterable[str]) -> dict[str, Document]:
    """Returns the articles that have or once had these ids, keyed by the id that was asked for."""
    asked = dict.fromkeys(ids)
    found = {each["_id"]: each for each in having("_id", asked) if "joined_to" not in each}
    for document in having("former_ids", asked.keys() - found.keys()):
        found |= {id: document for id in document["former_ids"] if id in asked}
    return found


def by_number(numbers: Iterable[int]) -> Iterator[Document]:
    """Returns the articles with these numbers, without their bodies or holds."""
    return having("number", numbers, WITHOUT_TEXT)


def with_headline(text: str, most: int = 100) -> list[Document]:
    """Returns articles that have this headline, in any letter case and with any punctuation."""
    wanted = {"$or": [{name: text} for name in mongo.HEADLINES], **NO_STUB}
    return list(collection().find(wanted, WITHOUT_TEXT, limit=most, collation=mongo.AS_TYPED))


def standing_for(number: int) -> Document | None:
    """Returns the article with this number, or the one that it was joined into."""
    while (found := collection().find_one({"number": number})) and "joined_to" in found:
        number = found["joined_to"]
    return found


def numbers_of(number: int) -> list[int]:
    """Returns an article's number and its twins', under all of which pages and sums name it."""
    return [number, *(collection().find_one({"number": number}, ["twins"]) or {}).get("twins", ())]


def with_holds(ids: Iterable[str]) -> Iterator[Document]:
    """Yields those of these articles in which an editor holds any field."""
    for among in mongo.each_in(ids):
        yield from collection().find({"_id": among, "held": {"$exists": True}})


def with_text(numbers: Iterable[int]) -> list[Document]:
    """Returns the articles with these numbers, bodies included, in order of publication."""
    found = having("number", numbers)
    return sorted(found, key=lambda document: (document["published_at"], document["number"]))


def with_copies(ids: Iterable[str]) -> list[Article]:
    """Returns these articles, and any that is a copy of one."""
    sets = [_copy_set_of(found) for found in by_id(ids).values()]
    near = collection().find({"$or": [{name: {"$in": sets}} for name in _SET_NAMES]}, _FACTS)
    return [each for each in map(facts, near) if (each.copy_of or each.number) in sets]


def having(name: str, values: Iterable[object], fields: Any = None) -> Iterator[Document]:
    """Yields the articles that have any of these values in a field, which must be indexed."""
    for among in mongo.each_in(dict.fromkeys(values)):
        yield from collection().find({name: among}, fields)


def change(changes: Mapping[str, Document], as_read: Mapping[str, Document]) -> bool:
    """Sets some fields of each article, making it if it wasn't read. `None` removes a field.

    An article whose holds have changed since it was read is left alone, and False is returned.
    """
    writes = []
    for article_id, fields in changes.items():
        counters = ("version", "revision") if is_new_version(fields) else ("revision",)
        wanted: Document = {"_id": article_id}
        if article_id in as_read:
            wanted["held"] = as_read[article_id].get("held")
        writes.append(UpdateOne(wanted, _update(fields, *counters), article_id not in as_read))
    return _write(writes) == len(writes)


def is_new_version(changed: Document) -> bool:
    """Returns whether these fields change the article itself, not just the notes on its sources."""
    return bool(changed.keys() - _NOTES)


def derive(changes: Mapping[int, Document]) -> None:
    """Sets derived fields by article number, and leaves the version alone. `None` removes one."""
    _write(
        UpdateOne({"number": number}, _update(fields, "revision"))
        for number, fields in changes.items()
    )


def replace(documents: Iterable[Document], removed: Iterable[str]) -> None:
    """Writes whole documents in order, each as a new version, then deletes the `removed` ids."""
    writes: list[ReplaceOne[Document] | UpdateOne | DeleteOne] = []
    for each in documents:
        its_id, counted = {"_id": each["_id"]}, _update({}, "version", "revision")
        writes += ReplaceOne(its_id, each, upsert=True), UpdateOne(its_id, counted)
    if writes := writes + [DeleteOne({"_id": id}) for id in removed]:
        collection().bulk_write(writes)


def mark_indexed(documents: Iterable[Document]) -> None:
    """Clears `unindexed` on those of these articles that are still at the version given."""
    indexed = _update({"unindexed": None}, "revision")
    _write(
        UpdateOne({"_id": each["_id"], "version": each["version"]}, indexed) for each in documents
    )


def move_pieces(moves: Iterable[tuple[int, int, int | None]]) -> None:
    """Moves the pieces found in one story to another, in order: all, or one set of copies."""
    writes = []
    for source, target, copy_set in moves:
        wanted: Document = {"analysis.story": source}
        if copy_set:
            wanted["$or"] = [{"number": copy_set}, {"copy_of": copy_set}]
        writes.append(UpdateMany(wanted, _update({"analysis.story": target}, "revision")))
    if writes:
        collection().bulk_write(writes)


def _update(fields: Document, *counters: str) -> Document:
    return {
        "$set": {name: value for name, value in fields.items() if value is not None},
        "$unset": {name: "" for name, value in fields.items() if value is None},
        "$inc": dict.fromkeys(counters, 1),
        "$currentDate": {"changed_at": True},
    }


def _write(updates: Iterable[UpdateOne]) -> int:
    """Returns how many of the updates found or made their article."""
    if not (writes := list(updates)):
        return 0
    result = collection().bulk_write(writes, ordered=False)
    return result.matched_count + result.upserted_count


def server_time() -> datetime:
    time: datetime = mongo.database().command("hello")["localTime"]
    return time


def changed_since(time: datetime | None, fields: Iterable[str]) -> Iterator[Document]:
    """Returns these fields of the articles written since then, or of all if the time is None."""
    wanted = {"changed_at": {"$gte": time - _COMMIT_LAG}} if time else {}
    return collection().find(wanted, {"_id": False} | dict.fromkeys(fields, True))


def revisions_since(time: datetime | None) -> dict[int, int]:
    changed = changed_since(time, ("number", "revision"))
    return {found["number"]: found.get("revision") or 0 for found in changed}


def fresh(published: range, looked: tuple[datetime, int] | None, most: int) -> Iterator[Document]:
    """Returns the newest articles published in that span, less any that the last call had.

    `looked` is when that call was, by the server's clock and by the product's.
    """
    wanted: Document = {"published_at": {"$gte": published.start, "$lt": published.stop}}
    if looked:
        changed = {"changed_at": {"$gte": looked[0] - _COMMIT_LAG}}
        wanted["$or"] = [changed, {"published_at": {"$gt": looked[1]}}]
    newest = [("published_at", -1), ("number", -1)]
    return collection().find(wanted, [*_FACTS, "arrived_at"], sort=newest, limit=most)


def other_pieces(document: Document) -> list[int]:
    """Returns the numbers of the articles in this one's story, but for itself and its copies."""
    if not (story := _story_of(document)):
        return []
    either: list[Document] = [{"analysis.story": story}, {"fixed_story": story}]
    if "story" in document:
        either.append({"story": document["story"]})
    found = collection().find({"$or": either}, [*_SET_NAMES, *_STORY_NAMES])
    own = _copy_set_of(document)
    return [a["number"] for a in found if _story_of(a) == story and _copy_set_of(a) != own]


def catalogue(dated_since: int | None = None) -> Catalogue:
    """Returns all articles, or those published since then and the live ones updated since."""
    since = {"$gte": dated_since}
    either = [{"published_at": since}, {"kind": "live", "updated_at": since}]
    wanted = {} if dated_since is None else {"$or": either}
    return Catalogue().with_articles([facts(found) for found in collection().find(wanted, _FACTS)])


def values_of(name: str) -> dict[int, Any]:
    """Returns one column's values, keyed by number, for the articles that have it."""
    found = collection().find({name: {"$exists": True}}, ["number", name])
    return {document["number"]: document[name] for document in found}


def sponsored() -> Numbers:
    """Returns the numbers of the sponsored articles, withdrawn ones too, in ascending order."""
    return numbers(sorted(collection().distinct("number", {"kind": "sponsored"})))


def as_counted(numbers: Iterable[int]) -> list[Article]:
    """Returns these articles, with no more than their category, kind, access and times."""
    times = "published_at", "updated_at", "update_arrived_at"
    fields = ["number", "category", "analysis.category", "kind", "access", *times]
    return list(map(facts, having("number", numbers, fields)))


def main_languages() -> set[str]:
    """Returns the base languages of more than a few stray articles."""
    found = collection().distinct("written_in", {"written_in": {"$gt": ""}})
    if len(found) < 2:
        return set(found)
    total = collection().estimated_document_count()
    latest = collection().find({}, ["written_in"]).sort("published_at", -1).limit(NEWEST)
    newest = Counter(each.get("written_in") for each in latest)

    def count(language: str) -> int:
        return collection().count_documents({"written_in": language}, limit=total // ONE_IN + 1)

    return {each for each in found if is_main(newest[each], count(each), total)}


def languages_of(numbers: Iterable[int]) -> dict[int, str]:
    found = having("number", numbers, ["number", "written_in"])
    return {each["number"]: each["written_in"] for each in found if "written_in" in each}


def catalogue_as_it_was() -> Catalogue:
    """Returns the catalogue for replay, in which a withdrawn article expires at its withdrawal."""
    articles = []
    for found in collection().find({}, _FACTS):
        end = min(found.pop("withdrawn_at", NEVER), found.get("expires_at", NEVER))
        articles.append(facts(found | {"expires_at": end}))
    return Catalogue().with_articles(articles)


def facts(document: Document) -> Article:
    analysis = document.get("analysis", {})
    return Article(
        number=document["number"],
        id=document["_id"],
        published_at=document["published_at"],
        expires_at=document.get("expires_at", NEVER),
        withdrawn="withdrawn_at" in document,
        category=category_of(document) or "",
        publisher=document.get("publisher", ""),
        language=document.get("language", ""),
        tags=tuple(document.get("tags", ())),
        keywords=tuple(document.get("keywords") or analysis.get("keywords", ())),
        copy_of=document.get("fixed_copy_of") or document.get("copy_of", 0),
        story=_story_of(document),
        vector=analysis.get("vector", b""),
        neighbours=analysis.get("neighbours", b""),
        authors=authors_in(document.get("author", "")),
        paywalled=document.get("access") == "paywall",
        kind=document.get("kind", ""),
        updated_at=min(document.get("updated_at", 0), document.get("update_arrived_at", NEVER)),
        editions=tuple(document.get("editions", ())),
        written_in=base_language(document.get("language", "")) or document.get("written_in", ""),
        former_ids=tuple(document.get("former_ids", ())),
        twins=tuple(document.get("twins", ())),
        is_stub="joined_to" in document,
    )


def _story_of(document: Document) -> int:
    return given_story(document) or int(document.get("analysis", {}).get("story", 0))


def _copy_set_of(document: Document) -> int:
    return int(document.get("fixed_copy_of") or document.get("copy_of") or document["number"])


def category_of(document: Document) -> str | None:
    """Returns an article's own category, or else the one that the analysis suggested."""
    category: str | None = document.get("category") or document.get("analysis", {}).get("category")
    return category
