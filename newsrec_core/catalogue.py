"""Every article, as arrays that are indexed by article number."""

import zlib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from newsrec_core.arrays import Cell, Integers, Mask, Numbers, among, numbers, padded
from newsrec_core.article import DIMENSIONS, NEIGHBOURS, Article, Facet, Label
from newsrec_core.byline import Byline
from newsrec_core.event import context_code
from newsrec_core.rule import Rule
from newsrec_core.time import NEVER

SUBJECTS = 6  # of an article's tags, of its keywords and of its bylines, that ranking looks at


@dataclass(frozen=True)
class DatedList:
    """Articles that haven't been withdrawn, newest first, with ties in order of number."""

    articles: Numbers = field(default_factory=numbers)
    negated_times: Integers = field(default_factory=lambda: np.zeros(0, np.int64))

    def as_of(self, time: int, max_age: int | None = None) -> Numbers:
        """Returns the articles published by `time`, and no longer than `max_age` before it."""
        times = self.negated_times.data  # NumPy takes longer to set a search up than to do it
        end = None if max_age is None else bisect_right(times, max_age - time)
        return self.articles[bisect_left(times, -time) : end]

    def updated(self, removed: Numbers, added: Sequence[int], published: Integers) -> "DatedList":
        kept = self.articles[~np.isin(self.articles, removed)]
        articles = np.concatenate((kept, numbers(added)))
        articles = articles[np.lexsort((articles, -published[articles]))]
        return DatedList(articles, -published[articles])


@dataclass(frozen=True)
class Coding:
    """One facet's values as small integers. Code 0 means that an article has none."""

    of: Numbers = field(default_factory=lambda: numbers([0]))  # by article number
    values: tuple[str, ...] = ("",)  # by code

    @cached_property
    def codes(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(self.values)}

    @cached_property
    def hashes(self) -> Integers:
        """Each code's value as a number that every process agrees on."""
        return np.array([context_code(value) for value in self.values])

    def extended(self, size: int, changed: Numbers, values: list[str]) -> "Coding":
        codes = self.codes.copy()
        of = padded(self.of, size)
        of[changed] = [codes.setdefault(value.casefold(), len(codes)) for value in values]
        return Coding(of, tuple(codes))


@dataclass(frozen=True)
class Catalogue:
    """All articles, immutable so that a page in progress keeps the catalogue it started with.

    Events may name an article before it arrives, so a number may have no article, or lie past
    the arrays' end. `known` turns the latter into 0, whose row is never published.
    """

    articles: dict[int, Article] = field(default_factory=dict)
    number_of: dict[str, int] = field(default_factory=dict)  # by id, or by a former one
    joined_to: dict[int, int] = field(default_factory=dict)  # by a twin's number
    published: Integers = field(default_factory=lambda: np.full(1, NEVER))
    expires: Integers = field(default_factory=lambda: np.full(1, NEVER))
    withdrawn: Mask = field(default_factory=lambda: np.zeros(1, bool))
    paywalled: Mask = field(default_factory=lambda: np.zeros(1, bool))
    evergreen: Mask = field(default_factory=lambda: np.zeros(1, bool))
    copy_set: Numbers = field(default_factory=lambda: numbers([0]))
    story: Integers = field(default_factory=lambda: np.zeros(1, np.int64))
    # [number, dimension]. A dot product over VECTOR_SCALE² is a cosine; zeros where unknown.
    vectors: NDArray[np.int8] = field(default_factory=lambda: np.zeros((1, DIMENSIONS), np.int8))
    # [number, place]: the nearest by text when the article was analysed, then zeros.
    neighbours: Numbers = field(default_factory=lambda: np.zeros((1, NEIGHBOURS), np.int32))
    # [number, place]: a code for each of the first few, then zeros.
    tags: Numbers = field(default_factory=lambda: np.zeros((1, SUBJECTS), np.int32))
    keywords: Numbers = field(default_factory=lambda: np.zeros((1, SUBJECTS), np.int32))
    bylines: Numbers = field(default_factory=lambda: np.zeros((1, SUBJECTS), np.int32))
    category: Coding = field(default_factory=Coding)
    publisher: Coding = field(default_factory=Coding)
    everything: DatedList = field(default_factory=DatedList)
    label_lists: dict[Label, DatedList] = field(default_factory=dict)

    def known(self, articles: Numbers) -> Numbers:
        return articles * (articles < len(self.published))

    def by_label(self, facet: Facet, value: str) -> DatedList:
        return self.label_lists.get((facet, value)) or DatedList()

    def labelled(
        self, articles: Numbers, facet: Literal["category", "publisher", "author"], value: str
    ) -> Mask:
        if facet == "author":
            return self.has_byline(articles, numbers(codes_of([Byline(facet, value).id])))
        coding = self.category if facet == "category" else self.publisher
        return np.asarray(coding.of[articles] == coding.codes.get(value, -1))

    def has_byline(self, articles: Numbers, bylines: Numbers) -> Mask:
        """Returns which articles have any of these bylines, given as ascending codes."""
        found = among(self.bylines[articles].ravel(), bylines)
        return np.asarray(found.reshape(-1, SUBJECTS).any(axis=1))

    def named_by(self, rule: Rule) -> Numbers:
        """Returns the numbers of the named articles that have arrived, in the rule's order."""
        return numbers(filter(None, map(self.number_of.get, rule.articles)))

    def covered_by(self, rule: Rule, articles: Numbers) -> Mask:
        covered = among(articles, np.sort(self.named_by(rule)))
        for facet, value in rule.labels:
            if facet == "category" or facet == "publisher":
                covered |= self.labelled(articles, facet, value)
            else:
                has_label = np.zeros(len(self.published), bool)
                has_label[self.by_label(facet, value).articles] = True
                covered |= has_label[articles]
        return covered

    def with_articles(self, articles: Sequence[Article]) -> "Catalogue":
        """Returns a new catalogue in which these articles are added or changed."""
        if not articles:
            return self
        changed = numbers(article.number for article in articles)
        size = max(len(self.published), int(changed.max()) + 1)
        published, expires = padded(self.published, size, NEVER), padded(self.expires, size, NEVER)
        withdrawn, copy_set = padded(self.withdrawn, size), padded(self.copy_set, size)
        published[changed] = [NEVER if each.is_stub else each.published_at for each in articles]
        expires[changed] = [article.expires_at for article in articles]
        withdrawn[changed] = [article.withdrawn for article in articles]
        copy_set[changed] = [article.copy_of or article.number for article in articles]
        story, paywalled = padded(self.story, size), padded(self.paywalled, size)
        story[changed] = [article.story for article in articles]
        paywalled[changed] = [article.paywalled for article in articles]
        evergreen = padded(self.evergreen, size)
        evergreen[changed] = [article.kind == "evergreen" for article in articles]
        standing = [article.number for article in articles if not article.withdrawn]
        bylines = [_coded([byline.id for byline in article.bylines]) for article in articles]
        whole = [article for article in articles if not article.is_stub]
        return Catalogue(
            articles=self.articles | {article.number: article for article in articles},
            number_of=self.number_of
            | {id: a.number for a in whole for id in (a.id, *a.former_ids)},
            joined_to=self.joined_to | {twin: a.number for a in whole for twin in a.twins},
            published=published,
            expires=expires,
            withdrawn=withdrawn,
            paywalled=paywalled,
            evergreen=evergreen,
            copy_set=copy_set,
            story=story,
            vectors=_with_rows(self.vectors, size, changed, [a.vector for a in articles]),
            neighbours=_with_rows(self.neighbours, size, changed, [a.neighbours for a in articles]),
            tags=_with_rows(self.tags, size, changed, [_coded(a.tags) for a in articles]),
            keywords=_with_rows(
                self.keywords, size, changed, [_coded(a.keywords) for a in articles]
            ),
            bylines=_with_rows(self.bylines, size, changed, bylines),
            category=self.category.extended(size, changed, [a.category for a in articles]),
            publisher=self.publisher.extended(size, changed, [a.publisher for a in articles]),
            everything=self.everything.updated(changed, standing, published),
            label_lists=self.label_lists | self._touched_lists(articles, published),
        )

    def _touched_lists(
        self, articles: Sequence[Article], published: Integers
    ) -> dict[Label, DatedList]:
        removed: dict[Label, list[int]] = defaultdict(list)
        added: dict[Label, list[int]] = defaultdict(list)
        for article in articles:
            if earlier := self.articles.get(article.number):
                for label in earlier.labels():
                    removed[label].append(article.number)
            if not article.withdrawn:
                for label in set(article.labels()):
                    added[label].append(article.number)
        return {
            label: self.by_label(*label).updated(numbers(removed[label]), added[label], published)
            for label in removed.keys() | added.keys()
        }


def codes_of(words: Iterable[str]) -> Iterator[int]:
    return (zlib.crc32(word.casefold().encode()) >> 1 for word in words)


def _coded(words: Sequence[str]) -> bytes:
    return numbers(codes_of(words[:SUBJECTS])).tobytes()


def _with_rows(
    table: NDArray[Cell], size: int, changed: Numbers, packed: list[bytes]
) -> NDArray[Cell]:
    """Returns the table with these rows set. It is wide, so it is copied only if it changes."""
    data = b"".join(row.ljust(table[0].nbytes, b"\0") for row in packed)
    rows = np.frombuffer(data, table.dtype).reshape(len(packed), -1)
    if size == len(table) and np.array_equal(table[changed], rows):
        return table
    table = padded(table, size)
    table[changed] = rows
    return table
