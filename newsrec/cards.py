"""An article as lists show it. Each card is encoded once, when its article changes."""

from dataclasses import dataclass

import orjson

from newsrec.ingest.times import format_time
from newsrec.storage.articles import category_of
from newsrec.storage.mongo import Document

TEXT_FIELDS = ("title", "summary", "url", "image_url", "category", "publisher")


@dataclass(frozen=True, slots=True)
class Card:
    version: int
    revision: int
    open_json: bytes  # a JSON object without its closing brace

    @classmethod
    def of(cls, document: Document) -> "Card":
        fields = {
            "id": document["_id"],
            **{name: document.get(name) for name in TEXT_FIELDS},
            "category": category_of(document),
            "published_at": format_time(document["published_at"]),
            "extra": orjson.Fragment(document.get("extra", "{}")),
        }
        return cls(document["version"], document.get("revision", 0), orjson.dumps(fields)[:-1])

    def json(self, more: dict[str, object]) -> orjson.Fragment:
        """The card with these fields too."""
        rest = b"," + orjson.dumps(more)[1:] if more else b"}"
        return orjson.Fragment(self.open_json + rest)
