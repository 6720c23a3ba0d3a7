"""The co-visitation index, from an article to its readers to their other articles."""

from dataclasses import dataclass

import numpy as np

from newsrec.related.reads import MAX_READS, count_readers, insert_reads, read_by
from newsrec.related.rows import PackedRows
from newsrec.related.votes import count_votes
from newsrec_core.arrays import Floats, Integers, Mask, Numbers, grown
from newsrec_core.time import MINUTE


@dataclass(frozen=True, eq=False)
class CoRead:
    """Articles that share readers with one, best first."""

    numbers: Numbers
    # The cosine of the two sets of readers, less the part that popularity alone explains.
    scores: Floats
    # About how many readers, beyond chance, stand behind each score.
    evidence: Floats


class Covisitation:
    """The index of who read what. Number readers densely from 0, as tables reach the largest.

    A reader counts once for an article, from the read that arrived first until that expires.
    """

    def __init__(self) -> None:
        self._readers_of, self._articles_of = PackedRows(), PackedRows()
        self._popularity: Numbers = np.zeros(0, np.int32)
        self._readers = 0
        # For each article, the sum of its votes and the largest. All zero between searches.
        self._sums: Floats = np.zeros((0, 2), np.float32)

    def add(self, readers: Numbers, articles: Numbers, times: Integers) -> Numbers:
        """Counts reads. Returns the articles whose shared readers changed."""
        readers, articles = readers.astype(np.int32), articles.astype(np.int32)
        self._articles_of.make_room(readers)
        self._readers_of.make_room(articles)
        size = int(articles.max(initial=0)) + 1
        self._popularity = grown(self._popularity, size)
        self._sums = grown(self._sums, size)
        tables = self._articles_of.packed, self._readers_of.packed, self._popularity
        counted, newcomers = insert_reads(*tables, readers, articles, _minutes(times))
        self._readers += newcomers
        return self._read_by(readers[counted])

    def expire(self, before: int) -> Numbers:
        """Drops earlier reads, in one pass over all. Returns the articles that this affects."""
        minute = int(_minutes(np.array([before]))[0])
        articles = self._readers_of.drop_before(minute)
        readers = self._articles_of.drop_before(minute)
        self._readers = count_readers(self._articles_of.packed, self._popularity)
        return np.union1d(articles, self._read_by(readers))

    def forget(self, reader: int) -> Numbers:
        """Erases a reader. Returns the articles that this affects."""
        articles = self._articles_of.values(reader)
        self._articles_of.discard(reader, articles)
        for article in articles.tolist():
            self._readers_of.discard(article, np.array([reader], np.int32))
        if 0 < len(articles) <= MAX_READS:
            self._popularity[articles] -= 1
            self._readers -= 1
        return articles

    def merge(self, source: int, target: int) -> Numbers:
        """Gives one reader's reads to another. Returns the articles that this affects."""
        times = self._articles_of.minutes(source).astype(np.int64) * MINUTE
        articles = self.forget(source)
        return np.union1d(articles, self.add(np.full_like(articles, target), articles, times))

    def readers(self) -> Numbers:
        """Returns the readers who have any reads."""
        return np.flatnonzero(self._articles_of.packed.length).astype(np.int32)

    def sharing_readers_with(self, articles: list[int]) -> Numbers:
        readers = [self._readers_of.values(article) for article in articles]
        return self._read_by(np.concatenate([np.zeros(0, np.int32), *readers]))

    def co_read(self, article: int, count: int, wanted: Mask) -> CoRead:
        """Returns the best `count` co-read articles among the `wanted`, with ties by number."""
        if article >= len(self._popularity) or self._popularity[article] == 0:
            return CoRead(np.zeros(0, np.int32), np.zeros(0, np.float32), np.zeros(0, np.float32))
        tables = self._articles_of.packed, self._readers_of.packed, self._popularity
        numbers, scores, evidence = count_votes(*tables, self._readers, article, wanted, self._sums)
        best = np.lexsort((numbers, -scores))[:count]
        return CoRead(numbers[best], scores[best], evidence[best])

    def _read_by(self, readers: Numbers) -> Numbers:
        found = read_by(self._articles_of.packed, readers, len(self._popularity))
        return np.flatnonzero(found).astype(np.int32)


def _minutes(times: Integers) -> Numbers:
    limits = np.iinfo(np.int32)
    return (times // MINUTE).clip(limits.min, limits.max).astype(np.int32)
