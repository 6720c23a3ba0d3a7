"""An article as the engine knows it: the facts that decide where it may be shown."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from newsrec_core.byline import Byline
from newsrec_core.time import NEVER

Facet: TypeAlias = Literal[
    "category", "publisher", "language", "tag", "kind", "author", "edition", "access"
]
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
    updated_at: int = 0  # when it last changed in a way that readers should know of
    editions: tuple[str, ...] = ()  # none means all
    written_in: str = ""  # its language without a region or script, such as "pt"
    former_ids: tuple[str, ...] = ()
    twins: tuple[int, ...] = ()  # the numbers of those that were joined into it
    is_stub: bool = False  # whether it was joined into another

    @property
    def bylines(self) -> list[Byline]:
        publisher = [Byline("publisher", self.publisher)] if self.publisher else []
        return [*publisher, *(Byline("author", name) for name in self.authors)]

    @property
    def access(self) -> str:
        return "paywall" if self.paywalled else "free"

    @property
    def is_sponsored(self) -> bool:
        return self.kind == "sponsored"

    def last_news(self, time: int) -> int:
        """Returns when it was published or, if it is live, last updated before `time`."""
        is_updated = self.kind == "live" and self.updated_at <= time
        return max(self.published_at, self.updated_at) if is_updated else self.published_at

    def stands_at(self, time: int) -> bool:
        """Returns whether it is published, and has neither expired nor been withdrawn."""
        return self.published_at <= time < self.expires_at and not self.withdrawn

    def belongs_to(self, editions: Collection[str]) -> bool:
        """Returns whether it is in one of these casefolded editions. None stands for all."""
        if not editions or not self.editions:
            return True
        return any(edition.casefold() in editions for edition in self.editions)

    def labels(self) -> Iterator[Label]:
        """Returns the labels that a page can be filtered by, casefolded to match in any case."""
        given: list[Label] = [
            ("category", self.category),
            ("publisher", self.publisher),
            ("kind", self.kind),
            ("access", self.access),
        ]
        given += [("tag", tag) for tag in self.tags]
        given += [("author", name) for name in self.authors]
        given += [("edition", name) for name in self.editions]
        # An article in zh-Hans-CN is also in zh-Hans, and in zh.
        subtags = (self.language or self.written_in).replace("_", "-").split("-")
        given += [("language", "-".join(subtags[: end + 1])) for end in range(len(subtags))]
        return ((facet, value.casefold()) for facet, value in given if value)
