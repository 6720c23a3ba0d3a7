"""Joins twins into one article, which has the history of both and answers to both ids."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import reduce

from redis import RedisError

from newsrec.articles import by_url, corrections, editions, holds, indexing, journal, twins
from newsrec.articles.twins import OUTSIDE_FEED, Origin
from newsrec.base import clock
from newsrec.base.parts import in_parts
from newsrec.models import Endorsement, ShownNotice, StoryFollow
from newsrec.storage import articles, reader_cache, reader_states, sql
from newsrec.storage.lease import Lease
from newsrec.storage.log import twins as log_twins
from newsrec.storage.mongo import Document

# What is left of an outside feed's word once the site itself has spoken.
_ALWAYS_KEPT = {"title", "url", "published_at", "expires_at", "correction", *holds.PROTECTING}
_EXPIRY = ("expires_at", "would_expire_at")


def rename(documents: Mapping[str, Document]) -> None:
    """Gives each of these articles the id that it is keyed by. It keeps its number."""
    renamed: list[Document] = []
    for new_id, document in documents.items():
        former_ids = [*document.get("former_ids", ()), document["_id"]]
        renamed.append(_trusted(document) | {"_id": new_id, "former_ids": former_ids})
    if renamed:
        _join_histories(renamed)
        articles.replace(renamed, removed=[each["_id"] for each in documents.values()])
        # Only an outside feed's article loses text by it.
        indexing.redo([each for each in renamed if OUTSIDE_FEED in documents[each["_id"]]])


def join_at(forms: Iterable[str | None]) -> None:
    """Joins any twins at these canonical URLs."""
    if not _twins_at(forms := list(forms)):
        return
    with Lease("twins").taken_unless_redis_is_down():
        _join(_twins_at(forms))


def _twins_at(forms: Sequence[str | None]) -> list[list[Document]]:
    """Returns the sets of twins. Articles that different editions published are none."""
    shared = defaultdict(list)
    for form, there in by_url.all_at(forms, at_least=2).items():
        for each in there:
            shared[form, editions.folded(editions.owners_of(each))].append(each)
    sets = (found for there in shared.values() for found in twins.sets_among(there))
    return [found for found in sets if len(found) > 1]


def _join(sets: Sequence[Sequence[Document]]) -> None:
    """Joins each set into its first. The stubs come last, so that one cut short runs again."""
    now, kept = clock.now(), [reduce(_with_twin, each) for each in sets]
    _join_histories(kept)
    journal.note({each[0]["_id"]: each[0] for each in sets}, {k["_id"]: k for k in kept}, now)
    # A twin shares its number only if its renaming was cut short.
    lesser = [(twin, first["number"]) for first, *others in sets for twin in others]
    stubs = [_stub(twin, number, now) for twin, number in lesser if twin["number"] != number]
    articles.replace(kept + stubs, [twin["_id"] for twin, n in lesser if twin["number"] == n])
    indexing.redo(kept + stubs)


def _with_twin(document: Document, twin: Document) -> Document:
    """Returns the article with what its twin adds: fields it lacks, edits and protections."""
    twin, held = _trusted(twin), dict(document.get("held", {}))
    lacking = [name for name in holds.NAMES if name not in document and name not in held]
    taken = [
        name for name in lacking if name in twin and holds.GOES_WITH.get(name, name) in lacking
    ]
    for name in twin.get("held", {}).keys() - held.keys():
        if name in twin or name not in holds.PROTECTING:
            held[name] = holds.given_value(document, name)
            taken.append(name)
    if twin.get("access") == "paywall":
        taken.append("access")
    if "withdrawn_at" in taken:
        taken.append("unpublished")
    if "retraction" in taken:
        taken += _EXPIRY
    elif "retraction" in document:
        taken = [name for name in taken if name not in _EXPIRY]
    both = document, twin
    former_ids = [*(id for each in both for id in each.get("former_ids", ())), twin["_id"]]
    joined = document | {name: twin.get(name) for name in taken}
    joined |= {
        **{name: document.get(name) or twin.get(name) for name in ("guid", "post_id", "headline")},
        "held": held or None,
        "notices": corrections.of_both(document, twin) or None,
        "former_ids": list(dict.fromkeys(former_ids)),
        "twins": [*(number for each in both for number in each.get("twins", ())), twin["number"]],
    }
    return {name: value for name, value in joined.items() if value is not None}


def _trusted(document: Document) -> Document:
    """Returns an article without what an outside feed, which may be anyone's, gave it."""
    if Origin.of(document) is not Origin.OUTSIDE_FEED:
        return document
    dropped = {*holds.NAMES, OUTSIDE_FEED} - _ALWAYS_KEPT - set(document.get("held", ()))
    return {name: value for name, value in document.items() if name not in dropped}


def _stub(twin: Document, joined_to: int, now: int) -> Document:
    same = {name: twin.get(name, 0) for name in ("_id", "number", "version", "revision")}
    times = {"published_at": twin["published_at"], "withdrawn_at": now}
    return same | times | {"title": "", "joined_to": joined_to, "was": twin}


def _join_histories(documents: Sequence[Document]) -> None:
    """Moves what readers did under these articles' former ids, and sets each one's `twins`."""
    ids = {each["number"]: [each["_id"], *each["former_ids"]] for each in documents}
    joined, reader_ids = log_twins.join(ids)
    for document in documents:
        number = document["number"]
        document["twins"] = sorted(joined[number].union(document.get("twins", ())) - {number})
    moves = {twin: each["number"] for each in documents for twin in each["twins"]}
    for model in (Endorsement, ShownNotice, StoryFollow):
        for twins_part in in_parts(moves):
            rows = model._default_manager.filter(article__in=twins_part)
            theirs = list(rows.values_list("reader_id", flat=True))
            sql.move(rows, "article", moves)
            reader_cache.forget(theirs)
    reader_cache.forget(reader_ids)
    with suppress(RedisError):
        for part in in_parts(reader_ids):
            reader_states.forget_acts(part)
