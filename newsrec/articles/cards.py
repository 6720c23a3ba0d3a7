"""An article's card: the fields that lists show, encoded as JSON once for each change."""

import zlib
from dataclasses import dataclass, replace
from typing import NamedTuple

import orjson

from newsrec.articles.corrections import last_news, notices_of
from newsrec.articles.fields import FIELDS
from newsrec.storage.articles import category_of
from newsrec.storage.mongo import Document
from newsrec.text.plain_text import one_line, shortened

CARD_FIELDS = tuple(field for field in FIELDS if field.on_card)
EXCERPT_LENGTH = 200


class Headline(NamedTuple):
    """A variant in a headline test, which takes the place of a card's own title and picture."""

    name: str
    title: str
    image_url: str | None  # None keeps the article's own
    test: int


@dataclass(frozen=True, slots=True)
class Card:
    version: int
    revision: int
    open_json: bytes  # a JSON object without its closing brace
    basis: int  # see `basis_of`
    # The rest is for the app alone.
    excerpt: str
    paywalled: bool
    appeared_at: int  # when it was both here and published
    corrected_at: int  # the time of its latest correction or retraction, or 0
    noticed_at: int  # the same, or that of the latest removal of one
    retracted: bool
    headline: Headline | None = None

    @classmethod
    def of(cls, document: Document) -> "Card":
        fields = {field.name: field.json_value(document) for field in CARD_FIELDS}
        fields |= {"id": document["_id"], "category": category_of(document), "variant": None}
        fields["access"] = document.get("access", "free")
        card = cls(
            version=document["version"],
            revision=document.get("revision", 0),
            open_json=orjson.dumps(fields)[:-1],
            basis=basis_of(document),
            excerpt=document.get("excerpt", ""),
            paywalled=is_paywalled(document),
            appeared_at=max(document["published_at"], document.get("arrived_at", 0)),
            corrected_at=max((notice.time for notice in notices_of(document)), default=0),
            noticed_at=last_news(document),
            retracted="retraction" in document,
        )
        return card.with_headline(winner) if (winner := headline_in(document)) else card

    def with_headline(self, headline: Headline) -> "Card":
        fields = self.fields()
        fields |= {"title": headline.title, "variant": headline.name}
        if headline.image_url and headline.image_url != fields["image_url"]:
            fields |= {"image_url": headline.image_url, "image_alt": None}
        return replace(self, open_json=orjson.dumps(fields)[:-1], headline=headline)

    def fields(self) -> Document:
        fields: Document = orjson.loads(self.open_json + b"}")
        return fields

    def json(self, more: dict[str, object]) -> orjson.Fragment:
        """Returns the card as JSON, with the fields of `more` added."""
        rest = b"," + orjson.dumps(more)[1:] if more else b"}"
        return orjson.Fragment(self.open_json + rest)


def basis_of(document: Document) -> int:
    """Returns a checksum of the article's own title and its latest notice.

    Variants are shown only while it is unchanged, as they might repeat what has been put right.
    """
    notes = [notice.note for notice in notices_of(document)]
    return zlib.crc32(orjson.dumps([document["title"], *notes[-1:]]))


def headline_in(document: Document) -> Headline | None:
    """Returns the winner of the article's headline test, if it has one that still holds."""
    winner = document.get("headline")
    if not winner or winner["basis"] != basis_of(document):
        return None
    return Headline(*(winner[name] for name in Headline._fields))


def is_paywalled(document: Document) -> bool:
    return document.get("access") == "paywall"


def excerpt_of(document: Document) -> str | None:
    """Returns the start of the body, or None if the article has a summary or a paywall."""
    if document.get("summary") or is_paywalled(document):
        return None
    start = (document.get("body") or "")[: 4 * EXCERPT_LENGTH]
    return shortened(one_line(start), EXCERPT_LENGTH) or None
