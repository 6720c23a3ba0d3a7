"""An article as the engine knows it: the facts that decide where it may be shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from newsrec_core.byline import Byline
from newsrec_core.time import NEVER

Facet: TypeAlias = Literal["category", "publisher", "language", "tag", "kind"]
Label: TypeAlias = tuple[Facet, str]

DIMENSIONS = 256
VECTOR_SCALE = 127  # the length of a text vector, so that each of its values fits a byte
NEIGHBOURS = 16


@dataclass(frozen=True, slots=True)
class Article:
    number: int
    id: str
    published_at: int
    expires_at: int = NEVER
    withdrawn: bool = False
    category: str = ""
    publisher: str = ""
    language: str = ""
    tags: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    copy_of: int = 0  # the number that this article shares with its copies, if it has any
    story: int = 0  # the number that it shares with other pieces on its event; 0 if unknown
    # Packed, since a web process holds every article. Empty if the text says too little.
    vector: bytes = b""  # DIMENSIONS signed bytes
    neighbours: bytes = b""  # up to NEIGHBOURS numbers as "<i4", the nearest by text first
    authors: tuple[str, ...] = ()
    paywalled: bool = False
    kind: str = ""  # "news" if empty
    former_ids: tuple[str, ...] = ()
    twins: tuple[int, ...] = ()  # the numbers of those that were joined into it
    is_stub: bool = False  # whether it was joined into another

    @property
    def bylines(self) -> list[Byline]:
        publisher = [Byline("publisher", self.publisher)] if self.publisher else []
        return [*publisher, *(Byline("author", name) for name in self.authors)]

    def stands_at(self, time: int) -> bool:
        """Returns whether it is published, and has neither expired nor been withdrawn."""
        return self.published_at <= time < self.expires_at and not self.withdrawn

    def labels(self) -> Iterator[Label]:
        """Returns the labels that a page can be filtered by, casefolded to match in any case."""
        given: list[Label] = [
            ("category", self.category),
            ("publisher", self.publisher),
            ("language", self.language),
            ("kind", self.kind),
        ]
        given += [("tag", tag) for tag in self.tags]
        return ((facet, value.casefold()) for facet, value in given if value)
