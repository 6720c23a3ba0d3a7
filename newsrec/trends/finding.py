"""Finds what is trending. It runs each minute, and keeps the last days' reads between runs."""

from collections import defaultdict
from functools import lru_cache

import polars as pl

from newsrec.base.config import policy
from newsrec.storage import articles, related_lists
from newsrec.trends import counting, current_trends
from newsrec.trends.counting import EVERYWHERE, Baseline
from newsrec.trends.current_trends import Trend
from newsrec.trends.tail import MOST_EVENTS, Tail
from newsrec_core.time import DAY, HOUR

BASELINE = 7 * DAY
RECOUNTED_AFTER = 0.1  # the baseline is recounted after this share of the span, or of late reads


class _TrendFinder:
    def __init__(self) -> None:
        self._tail = Tail()
        self._baseline: Baseline | None = None
        self._counted_at = self._late = 0

    def run(self, time: int) -> str:
        new = self._tail.catch_up(since=time - BASELINE)
        reads, span = self._tail.reads, self._span(time)
        is_recent = pl.col("time") >= time - span
        recent, earlier = reads.filter(is_recent), reads.filter(~is_recent)
        self._late += len(new.filter(~is_recent))
        aged = time - self._counted_at > RECOUNTED_AFTER * span
        if self._baseline is None or aged or self._late > RECOUNTED_AFTER * len(earlier):
            self._baseline = counting.baseline_of(earlier, _subjects(earlier), time - span, span)
            self._counted_at, self._late = time, 0
        found = counting.trending(recent, _subjects(recent), self._baseline, policy().trend_readers)
        by_region = defaultdict(list)
        for region, *fields in found.select("region", *Trend._fields).iter_rows():
            by_region[region].append(Trend(*fields))
        current_trends.swap_in(by_region)
        regions = len(by_region.keys() - {EVERYWHERE})
        return f"Trends on the site: {len(by_region[EVERYWHERE])}. Regions with any: {regions}."

    def _span(self, time: int) -> int:
        """Returns the recent span, cut short if the reads in memory would leave no baseline."""
        span, times = round(policy().trend_hours * HOUR), self._tail.reads["time"]
        if (times >= time - span).sum() <= MOST_EVENTS // 4:
            return span
        return max(1, time - int(times.sort()[-MOST_EVENTS // 4]))


def _subjects(reads: pl.DataFrame) -> pl.DataFrame:
    found = articles.by_number(reads["article"].unique().sort())
    return counting.subjects_of(map(articles.facts, found))


def refresh(time: int) -> str:
    return _finder(related_lists.generation()).run(time)


@lru_cache(maxsize=1)
def _finder(generation: bytes) -> _TrendFinder:
    """Returns the trend finder, made anew when Redis has been emptied, as after a restore."""
    return _TrendFinder()
