"""Every article, as arrays that are indexed by article number."""

import zlib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from newsrec_core.arrays import Cell, Integers, Mask, Numbers, among, numbers, padded
from newsrec_core.article import DIMENSIONS, NEIGHBOURS, Article, Facet, Label
from newsrec_core.byline import Byline
from newsrec_core.event import context_code
from newsrec_core.main_languages import NEWEST, is_main
from newsrec_core.rule import Rule
from newsrec_core.time import NEVER

SUBJECTS = 6  # of an article's tags, of its keywords and of its bylines, that ranking looks at
MASKS, MASK_BYTES = 256, 16 << 20  # the most that are remembered, since anyone can make up filters

Made = TypeVar("Made")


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

    def moved(self, articles: Numbers, dates: Integers) -> "DatedList":
        """Returns the list with a few of its articles at new dates, without sorting it all."""
        articles = articles[np.argsort(-dates[articles], kind="stable")]
        kept = self.articles[~np.isin(self.articles, articles)]
        merged = np.insert(kept, (-dates[kept]).searchsorted(-dates[articles]), articles)
        return DatedList(merged, -dates[merged])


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
    sponsored: Mask = field(default_factory=lambda: np.zeros(1, bool))
    in_every_edition: Mask = field(default_factory=lambda: np.zeros(1, bool))
    updated: Integers = field(default_factory=lambda: np.zeros(1, np.int64))  # 0 unless it is live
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
    language: Coding = field(default_factory=Coding)  # of `Article.written_in`
    everything: DatedList = field(default_factory=DatedList)
    label_lists: dict[Label, DatedList] = field(default_factory=dict)

    def known(self, articles: Numbers) -> Numbers:
        return self._known.take(articles, mode="clip")

    @cached_property
    def _known(self) -> Numbers:
        return np.append(np.arange(len(self.published), dtype=np.int32), np.int32(0))

    def by_label(self, facet: Facet, value: str) -> DatedList:
        return self.label_lists.get((facet, value)) or DatedList()

    @cached_property
    def has_sponsored(self) -> bool:
        return bool(self.sponsored.any())

    @cached_property
    def has_evergreen(self) -> bool:
        return bool(self.evergreen.any())

    @cached_property
    def live(self) -> Numbers:
        """The live articles that have been updated, in order of number."""
        return np.flatnonzero(self.updated).astype(np.int32)

    def last_news(self, articles: Numbers, time: int) -> Integers:
        """Returns when each article was published or, if it is live, last updated before `time`."""
        if not len(self.live):
            return self.published[articles]
        updated = self.updated[articles]
        return np.asarray(np.maximum(self.published[articles], updated * (updated <= time)))

    def dated(self, time: int) -> Integers:
        """Returns `last_news` for every article, by number. Don't change the array."""
        return self._with_updates(time)[0]

    def newest(self, time: int, max_age: int | None = None) -> Numbers:
        """Returns the articles that are out by `time`, in the order and age of `last_news`."""
        return self._with_updates(time)[1].as_of(time, max_age)

    def _with_updates(self, time: int) -> tuple[Integers, DatedList]:
        """Returns the dates and the list of everything, which change only as updates fall due."""
        if not (count := bisect_right(self._update_times, time)):
            return self.published, self.everything
        if (found := self._by_updates_due.get(count)) is None:
            dates = self.published.copy()
            dates[self.live] = self.last_news(self.live, time)
            moved = self.live[~self.withdrawn[self.live]]
            self._by_updates_due.clear()
            found = self._by_updates_due[count] = dates, self.everything.moved(moved, dates)
        return found

    @cached_property
    def _update_times(self) -> list[int]:
        return sorted(self.updated[self.live].tolist())

    @cached_property
    def _by_updates_due(self) -> dict[int, tuple[Integers, DatedList]]:
        return {}

    def having(self, facet: Facet, values: frozenset[str]) -> Mask:
        """Returns, by number, which articles have any of these labels. Don't change the mask."""
        return self.remembered((facet, values), lambda: self._having(facet, values))

    def main_languages(self, editions: frozenset[str] = frozenset()) -> frozenset[str]:
        """Returns the languages of more than a few stray articles, in these editions or in all."""
        values = self.language.values

        def by_code() -> Mask:
            articles = self.everything.articles
            if editions:
                articles = articles[self.having("edition", editions)[articles]]
            codes = self.language.of[articles]
            newest, ever = (np.bincount(c, minlength=len(values)) for c in (codes[:NEWEST], codes))
            return np.array([is_main(newest[c], ever[c], len(codes)) for c in range(len(values))])

        return frozenset(compress(values, self.remembered(("main in", editions), by_code))) - {""}

    def readable_in(self, languages: frozenset[str]) -> Mask:
        """Returns, by number, which articles are in one of these languages, or in no known one."""

        def mask() -> Mask:
            by_code = np.array([not each or each in languages for each in self.language.values])
            return np.asarray(by_code[self.language.of])

        return self.remembered(("written in", languages), mask)

    def remembered(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """Returns the mask or smaller value with this key, made only if it hasn't been of late."""
        mask: Made | None = self._masks.get(key)
        if mask is None:
            if len(self._masks) * len(self.published) > MASK_BYTES or len(self._masks) > MASKS:
                self._masks.clear()
            mask = self._masks[key] = make()
        return mask

    @cached_property
    def _masks(self) -> dict[Hashable, Any]:
        return {}

    def _having(self, facet: Facet, values: frozenset[str]) -> Mask:
        found = np.zeros(len(self.published), bool)
        if facet == "edition":
            found |= self.in_every_edition
        if facet == "kind" and "news" in values:  # the default, which has no list
            found = ~self._having("kind", frozenset(("live", "evergreen", "sponsored")))
        for value in values:
            found[self.by_label(facet, value).articles] = True
        return found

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
        return self.open_to(rule, numbers(filter(None, map(self.number_of.get, rule.articles))))

    def open_to(self, rule: Rule, articles: Numbers) -> Numbers:
        """Returns those of the articles that are in the rule's editions, and have its access."""
        if not (rule.editions or rule.access):
            return articles
        return articles[self._within(rule, articles)]

    def _within(self, rule: Rule, articles: Numbers) -> Mask:
        within = self._reached_by(rule)[articles] if rule.editions else np.ones(len(articles), bool)
        if rule.access:
            within &= self.paywalled[articles] == (rule.access == "paywall")
        return within

    def _reached_by(self, rule: Rule) -> Mask:
        own = frozenset(rule.editions)

        def unshared() -> Mask:
            others = {name for facet, name in self.label_lists if facet == "edition"} - own
            return self.having("edition", own) & ~self._having("edition", frozenset(others))

        if rule.spares_shared:
            return self.remembered(("only in", own), unshared)
        return self.having("edition", own)

    def covered_by(self, rule: Rule, articles: Numbers) -> Mask:
        covered = among(articles, np.sort(self.named_by(rule)))
        for facet, value in rule.labels:
            if facet == "category" or facet == "publisher":
                covered |= self.labelled(articles, facet, value)
            else:
                covered |= self.having(facet, frozenset([value]))[articles]
        if rule.editions or rule.access:
            covered &= self._within(rule, articles)
        return covered

    def with_articles(self, articles: Sequence[Article]) -> "Catalogue":
        """Returns a new catalogue in which these articles are added or changed."""
        if not articles:
            return self
        changed = numbers(article.number for article in articles)
        size = max(len(self.published), int(changed.max()) + 1)

        def column(before: NDArray[Cell], values: list[Any], fill: int = 0) -> NDArray[Cell]:
            after = padded(before, size, fill)
            after[changed] = values
            return after

        times = [NEVER if each.is_stub else each.published_at for each in articles]
        published = column(self.published, times, NEVER)
        standing = [article.number for article in articles if not article.withdrawn]
        bylines = [_coded([byline.id for byline in article.bylines]) for article in articles]
        whole = [article for article in articles if not article.is_stub]
        return Catalogue(
            articles=self.articles | {article.number: article for article in articles},
            number_of=self.number_of
            | {id: a.number for a in whole for id in (a.id, *a.former_ids)},
            joined_to=self.joined_to | {twin: a.number for a in whole for twin in a.twins},
            published=published,
            expires=column(self.expires, [a.expires_at for a in articles], NEVER),
            withdrawn=column(self.withdrawn, [a.withdrawn for a in articles]),
            paywalled=column(self.paywalled, [a.paywalled for a in articles]),
            evergreen=column(self.evergreen, [a.kind == "evergreen" for a in articles]),
            sponsored=column(self.sponsored, [a.kind == "sponsored" for a in articles]),
            in_every_edition=column(self.in_every_edition, [not a.editions for a in articles]),
            updated=column(self.updated, [a.updated_at * (a.kind == "live") for a in articles]),
            copy_set=column(self.copy_set, [a.copy_of or a.number for a in articles]),
            story=column(self.story, [a.story for a in articles]),
            vectors=_with_rows(self.vectors, size, changed, [a.vector for a in articles]),
            neighbours=_with_rows(self.neighbours, size, changed, [a.neighbours for a in articles]),
            tags=_with_rows(self.tags, size, changed, [_coded(a.tags) for a in articles]),
            keywords=_with_rows(
                self.keywords, size, changed, [_coded(a.keywords) for a in articles]
            ),
            bylines=_with_rows(self.bylines, size, changed, bylines),
            category=self.category.extended(size, changed, [a.category for a in articles]),
            publisher=self.publisher.extended(size, changed, [a.publisher for a in articles]),
            language=self.language.extended(size, changed, [a.written_in for a in articles]),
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
