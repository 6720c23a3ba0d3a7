"""Tells when two articles at one URL are twins: one article that came by two ways."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum

from newsrec.storage.mongo import Document
from newsrec.text.document import text_of
from newsrec.text.language.words import words
from newsrec_core.time import HOUR

# On an article that came from a feed outside its site: that feed, which alone may change it.
OUTSIDE_FEED = "outside_feed"

_MADE_ID = re.compile(r"(feed|page)-[0-9a-f]{24}")
_ANY_ZONE = 15 * HOUR  # the most by which one time differs when its zone is left out


class Origin(IntEnum):
    """Where an article's id came from. Of two twins, the higher keeps its id and its fields."""

    OUTSIDE_FEED = 0
    PAGE = 1
    FEED = 2
    PUBLISHER = 3

    @classmethod
    def of(cls, document: Document) -> "Origin":
        if not (made := _MADE_ID.fullmatch(document["_id"])):
            return cls.PUBLISHER
        return cls.OUTSIDE_FEED if document.get(OUTSIDE_FEED) else cls[made[1].upper()]


def sets_among(documents: Sequence[Document]) -> list[list[Document]]:
    """Parts the articles at one URL into sets of twins, each led by the one that is to stay.

    Several from one origin, such as a live blog's entries, are told apart by their headlines.
    """
    sharing = Counter(map(Origin.of, documents))
    sets: list[list[Document]] = []
    for each in sorted(documents, key=lambda each: (Origin.of(each), each["number"]), reverse=True):
        alike = sharing[Origin.of(each)]
        if found := next((twins for twins in sets if _is_twin(each, twins[0], alike)), None):
            found.append(each)
        else:
            sets.append([each])
    return sets


def have_one_headline(one: Document, other: Document) -> bool:
    headlines = [each.get("title") or "" for each in (one, other)]
    first, second = (words(each) or each for each in headlines)
    return first == second


def _is_twin(lesser: Document, other: Document, alike: int) -> bool:
    """Says whether two articles are one. `alike` counts those at the URL of the lesser's origin."""
    both = lesser, other
    if all(each.get("guid") for each in both) and lesser["guid"] != other["guid"]:
        return False
    if Origin.of(lesser) is Origin.PUBLISHER:
        # A post has its URL to itself, so it is no issue of a column.
        is_one = (alike == 2 and any("guid" in each for each in both)) or _have_one_issue(*both)
        return is_one and have_one_headline(*both) and not any(map(_is_dropped, both))
    # An editor may have pasted the wrong address.
    is_typed = any("url" in each.get("held", ()) for each in both)
    return (alike == 1 and not is_typed) or have_one_headline(*both)


def _have_one_issue(one: Document, other: Document) -> bool:
    """Says whether two articles are more than two days' issues of a column with a fixed URL."""
    is_same_text = text_of(one)[1] == text_of(other)[1] != ""
    return is_same_text or abs(one["published_at"] - other["published_at"]) <= _ANY_ZONE


def _is_dropped(document: Document) -> bool:
    """Says whether its source withdrew an article, as it does to replace it under another id."""
    return document.get("withdrawn_at") is not None and "withdrawn_at" not in document.get(
        "held", ()
    )
