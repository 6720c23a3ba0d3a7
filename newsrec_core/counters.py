"""The live counters. Web processes, jobs and replay all move them through `add`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from newsrec_core.arrays import Numbers, Records, numbers
from newsrec_core.article_counters import ArticleCounters
from newsrec_core.audiences import Audiences
from newsrec_core.event import WEIGHT_TO_EXCEED, EventType
from newsrec_core.factors import Factors
from newsrec_core.funnel import Funnel
from newsrec_core.funnel_model import FunnelModel
from newsrec_core.reading_times import ReadingTimes
from newsrec_core.recent_reads import RecentReads, RecentReadsIndex

_AT_ONCE = 100_000  # bounds the memory that a large import takes


@dataclass
class Counters:
    """Everything that is counted from signals, the same however they are split into batches.

    One thread adds while others read: arrays only grow, and are swapped in whole.
    """

    by_article: ArticleCounters = field(default_factory=ArticleCounters.empty)
    factors: Factors = field(default_factory=Factors.empty)
    audiences: Audiences = field(default_factory=Audiences.empty)
    recent_reads: RecentReadsIndex = field(default_factory=RecentReadsIndex)
    reading_times: ReadingTimes = field(default_factory=ReadingTimes.empty)
    funnel: Funnel = field(default_factory=Funnel.empty)

    @cached_property
    def funnel_model(self) -> FunnelModel:
        """The model of the funnel's present counts. Only the aim of subscriptions pays for it."""
        return FunnelModel.of(self.funnel)

    def cover(self, size: int) -> None:
        """Makes room for every article number below `size`, and some to spare."""
        if size > len(self.by_article.recent):
            rows = size + size // 8 + 64
            self.reading_times = self.reading_times.with_rows(rows)
            self.funnel = self.funnel.with_rows(rows)
            self.factors, self.audiences, self.by_article = (
                self.factors.with_rows(rows),
                self.audiences.with_rows(rows),
                self.by_article.with_rows(rows),
            )

    def add(self, signals: Records) -> None:
        for start in range(0, len(signals), _AT_ONCE):
            part = signals[start : start + _AT_ONCE].copy()
            self.cover(int(max(part["article"].max(), part["earlier"].max())) + 1)
            self.by_article.add(part)
            self.reading_times.add(part)
            if part["step"]["counts"].any():
                self.funnel.add(part)
                vars(self).pop("funnel_model", None)
            first_reads = (part["family"] == EventType.READ) & (part["change"] > 0)
            reads = part.compress(first_reads & (part["weight"] > WEIGHT_TO_EXCEED))
            if len(reads):
                self.factors.add(reads)
                self.audiences.add(reads)
                self.recent_reads.add(reads)

    def counted(self, articles: Numbers) -> Numbers:
        """Returns those of the articles that have any count."""
        readers, unweighted = self.by_article.readers, self.by_article.unweighted
        articles = articles[articles < len(readers)]
        return articles.compress(readers[articles].any(axis=1) | unweighted[articles].any(axis=1))

    def join(self, joined_to: Mapping[int, int]) -> None:
        """Gives each of these twins' counts, if it still has any, to its article."""
        if not joined_to:
            return
        for twin in self.counted(numbers(joined_to)).tolist():
            self.cover(joined_to[twin] + 1)
            self.by_article.join(twin, joined_to[twin])
            for sums in (self.reading_times.article_times, self.funnel.sales):
                sums[joined_to[twin]] += sums[twin]
                sums[twin] = 0

    def to_arrays(self) -> dict[str, NDArray[np.generic]]:
        """Returns the arrays to store, by name."""
        entries = [recent.entries for recent in self.recent_reads.by_key.values()]
        return {
            **self.by_article._asdict(),
            **self.factors._asdict(),
            **self.audiences._asdict(),
            **self.reading_times._asdict(),
            **self.funnel._asdict(),
            "list_keys": np.fromiter(self.recent_reads.by_key, np.int64),
            "list_ends": np.cumsum([len(recent) for recent in entries], dtype=np.int64),
            "list_entries": np.concatenate([np.zeros(0, np.int64), *entries]),
        }

    @classmethod
    def from_arrays(cls, arrays: np.lib.npyio.NpzFile) -> "Counters":
        entries = np.split(arrays["list_entries"], arrays["list_ends"])
        lists = zip(arrays["list_keys"].tolist(), entries, strict=False)
        return cls(
            ArticleCounters(*(arrays[name] for name in ArticleCounters._fields)),
            Factors(*(arrays[name] for name in Factors._fields)),
            Audiences(*(arrays[name] for name in Audiences._fields)),
            RecentReadsIndex({key: RecentReads(recent.copy()) for key, recent in lists}),
            ReadingTimes(*(arrays[name] for name in ReadingTimes._fields)),
            Funnel(*(arrays[name] for name in Funnel._fields)),
        )
