"""The columns of files, and the limits that the API shares. Articles' are in `articles.fields`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from newsrec.files.mapping import LEFT_OUT, ColumnMapping, letters

Kind = Literal[
    "id", "text", "integer", "number", "boolean", "time", "list", "json", "url", "email",
    "timezone", "choice",
]  # fmt: skip

ID_LENGTH = 256
LABEL_LENGTH = 256
URL_LENGTH = 4096
LIST_ITEM_LENGTH = 256

# The names of `EventType`, in its order. To import that would load NumPy with the models.
CONVERSION_TYPES = ("register", "subscribe")
EVENT_TYPES = (
    *("impression", "read", "like", "unlike", "collect", "uncollect", "share", "dislike"),
    *("paywall", *CONVERSION_TYPES, "undislike"),
)
FOLLOW_ACTIONS = tuple(
    f"{undo}{action}" for action in ("follow", "block", "mute", "contact") for undo in ("", "un")
)

_LANGUAGE_TAG = re.compile(r"[a-zA-Z]{2}([-_][a-zA-Z0-9]{1,8}){0,4}")
_GENDER_SPELLINGS = {
    "female": "f w woman women girl femme mujer femenino feminino weiblich 女 女性 女生 女士",
    "male": "m man men boy homme hombre masculino männlich 男 男性 男生 男士",
}
_GENDERS = {word: gender for gender, words in _GENDER_SPELLINGS.items() for word in words.split()}


def normal_gender(text: str) -> str:
    """Returns the text in lower case, with female and male each spelled one way."""
    lowered = text.strip().lower()
    return _GENDERS.get(lowered, lowered)


def language_tag(text: str) -> str:
    """Returns the text if it is a language's tag, and raises ValueError if not."""
    if not _LANGUAGE_TAG.fullmatch(text):
        raise ValueError("holds something that is not a language's tag, such as es or pt-BR")
    return text


class Exemption(NamedTuple):
    """The rows that may lack a required column: those with one of these values in another."""

    column: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    required: bool = False
    # Characters of text, items of a list, or bytes of compact JSON.
    max_length: int | None = None
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    # Spaces around a value are dropped, unless they are part of its layout.
    trim: bool = True
    # Text that groups articles or readers, so that another spelling would make another group.
    is_name: bool = False
    # Text whose mere presence corrects or retracts an article.
    is_notice: bool = False
    # A time at which something ends, which may be years ahead or never.
    is_end: bool = False
    # Rewrites a text, or each of a list's, before it is stored, whichever way it came.
    normalise: Callable[[str], str] | None = None
    unless: Exemption | None = None

    @property
    def is_mark(self) -> bool:
        """Says whether this only marks drafts. All other text is stored, and so has a limit."""
        return self.kind == "text" and self.max_length is None


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    # The column in which a list stands for a row for each of its items.
    row_for_each: str = ""
    mapping: ColumnMapping = field(default_factory=ColumnMapping)

    def __getitem__(self, name: str) -> Column:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def required(self) -> list[str]:
        return [column.name for column in self.columns if column.required]

    def named(self, name: str) -> Column | None:
        """Returns the column that has this name, however it is spelled."""
        return next((c for c in self.columns if letters(c.name) == letters(name)), None)

    def names_for(self, heading: str) -> list[str]:
        """Returns the names of the columns that a file's heading fills: none, one or several."""
        return self._names.get(letters(heading), [])

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        """Returns each heading's columns, keyed by its letters, once the mapping is applied.

        A heading loses its own column if it is renamed, or if another takes that column. For a
        mark it takes both, so that a renaming doesn't publish drafts.
        """
        renames = dict.fromkeys((letters(theirs), ours) for theirs, ours in self.mapping.renames)
        away, taken = {theirs for theirs, _ in renames}, {letters(ours) for _, ours in renames}
        own = {
            (letters(column.name), column.name): None
            for column in self.columns
            if letters(column.name) not in (away & taken if column.is_mark else away | taken)
        }
        names: dict[str, list[str]] = {}
        for heading, name in renames | own:
            if name != LEFT_OUT and name not in self.mapping.values:
                names.setdefault(heading, []).append(name)
        return names


def _id(name: str, *, required: bool = False) -> Column:
    return Column(name, "id", required, ID_LENGTH)


def _label(name: str) -> Column:
    return Column(name, "text", max_length=LABEL_LENGTH, is_name=True)


EVENTS = Table(
    "events",
    (
        _id("reader_id", required=True),
        Column("article_id", "id", True, ID_LENGTH, unless=Exemption("type", CONVERSION_TYPES)),
        Column("type", "choice", required=True, choices=EVENT_TYPES),
        Column("time", "time"),
        _id("id"),
        Column("dwell_seconds", "number", low=0, high=1_000_000),
        _id("request_id"),
        # Counts from 1, but many trackers count from 0.
        Column("position", "integer", low=0, high=1_000_000),
        _label("device"),
        _label("region"),
    ),
    row_for_each="article_id",
)

READERS = Table(
    "readers",
    (
        _id("id", required=True),
        Column("age", "integer", low=0, high=130),
        Column("gender", "text", max_length=LABEL_LENGTH, is_name=True, normalise=normal_gender),
        _label("region"),
        Column("email", "email", max_length=254),
        _label("segment"),
        Column("timezone", "timezone", max_length=64),
        Column("languages", "list", max_length=50, normalise=language_tag),
        Column("subscriber", "boolean"),
        Column("subscriber_as_of", "time"),
    ),
)

FOLLOWS = Table(
    "follows",
    (
        _id("reader_id", required=True),
        _id("followed_id", required=True),
        Column("action", "choice", choices=FOLLOW_ACTIONS),
        Column("time", "time"),
    ),
)

RELEVANCES = Table(
    "relevances",
    (
        _id("reader_id", required=True),
        Column("kind", "choice", required=True, choices=("category", "publisher", "keyword")),
        Column("value", "text", required=True, max_length=LABEL_LENGTH, is_name=True),
        Column("relevance", "number", required=True, low=0, high=1),
    ),
)

HITS = Table(
    "hits",
    (
        _id("client_id", required=True),
        _id("visit", required=True),
        Column("time", "time", required=True),
        Column("page", "text", required=True, max_length=URL_LENGTH),
        # These two are GA4's.
        Column("event_name", "text", max_length=LABEL_LENGTH),
        Column("engagement_time_msec", "number", low=0),
    ),
)

QUERIES = Table(
    "queries",
    (
        _id("query_id", required=True),
        _id("reader_id", required=True),
        Column("time", "time", required=True),
        _label("device"),
        _label("region"),
        Column("candidates", "list", max_length=10_000),
    ),
)
