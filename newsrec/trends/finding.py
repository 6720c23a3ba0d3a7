"""Finds what is trending. It runs each minute, and keeps the last days' reads between runs."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from newsrec.articles import editions
from newsrec.base.config import policy
from newsrec.crowd import sponsored
from newsrec.storage import articles, related_lists
from newsrec.trends import counting, current_trends
from newsrec.trends.counting import EVERYWHERE, Baseline
from newsrec.trends.current_trends import NO_EDITION, WHOLE_SITE, Board, Trend
from newsrec.trends.tail import MOST_EVENTS, Tail
from newsrec_core.arrays import NO_NUMBERS
from newsrec_core.time import DAY, HOUR

BASELINE = 7 * DAY
FEWEST_VISITS = 30  # for an edition's own baseline to be enough
RECOUNTED_AFTER = 0.1  # the baseline is recounted after this share of the span, or of late reads


class _Reading(NamedTuple):
    reads: pl.DataFrame
    subjects: pl.DataFrame


class _TrendFinder:
    def __init__(self) -> None:
        self._tail = Tail()
        self._baselines: dict[str, Baseline] | None = None
        self._counted_at = self._late = 0
        self._sponsored = NO_NUMBERS

    def run(self, time: int) -> str:
        new = self._tail.catch_up(since=time - BASELINE)
        if not np.array_equal(adverts := articles.sponsored(), self._sponsored):
            self._sponsored, self._baselines = adverts, None
        reads, span = sponsored.left_out_of(self._tail.reads, adverts), self._span(time)
        is_recent = pl.col("time") >= time - span
        recent, earlier = reads.filter(is_recent), reads.filter(~is_recent)
        self._late += len(new.filter(~is_recent))
        aged = time - self._counted_at > RECOUNTED_AFTER * span
        if self._baselines is None or aged or self._late > RECOUNTED_AFTER * len(earlier):
            self._baselines = {
                edition: counting.baseline_of(its.reads, its.subjects, time - span, span)
                for edition, its in _by_edition(earlier).items()
            }
            self._counted_at, self._late = time, 0
        boards: dict[Board, list[Trend]] = {}
        parts = _by_edition(recent)
        for edition, its in parts.items():
            boards[Board(edition, EVERYWHERE)] = []
            found = _trending(edition, its, parts[WHOLE_SITE], self._baselines)
            for region, *fields in found.select("region", *Trend._fields).iter_rows():
                boards.setdefault(Board(edition, region), []).append(Trend(*fields))
        current_trends.swap_in(boards)
        regions = sum(board.edition == WHOLE_SITE for board in boards) - 1
        on_site = len(boards[Board(WHOLE_SITE, EVERYWHERE)])
        return f"Trends on the site: {on_site}. Regions with any: {regions}."

    def _span(self, time: int) -> int:
        """Returns the recent span, cut short if the reads in memory would leave no baseline."""
        span, times = round(policy().trend_hours * HOUR), self._tail.reads["time"]
        if (times >= time - span).sum() <= MOST_EVENTS // 4:
            return span
        return max(1, time - int(times.sort()[-MOST_EVENTS // 4]))


def _by_edition(reads: pl.DataFrame) -> dict[str, _Reading]:
    """Returns the reads of the whole site's articles and of each edition's."""
    found = list(map(articles.facts, articles.by_number(reads["article"].unique().sort())))
    subjects, own = counting.subjects_of(found), defaultdict(list)
    for article in found:
        for edition in editions.folded(article.editions) or [NO_EDITION]:
            own[edition].append(article.number)
    everyones, parts = own[NO_EDITION], {WHOLE_SITE: _Reading(reads, subjects)}
    for edition, numbers in own.items() if len(own) > 1 else ():
        is_its = pl.col("article").is_in(numbers + everyones)
        parts[edition] = _Reading(reads.filter(is_its), subjects.filter(is_its))
    return parts


def _trending(
    edition: str, its: _Reading, whole: _Reading, baselines: Mapping[str, Baseline]
) -> pl.DataFrame:
    """Returns an edition's trends. One with few earlier readers is measured by the site's too."""
    own, fewest = baselines.get(edition), policy().trend_readers
    found = [counting.trending(*its, own, fewest)] if own else []
    if not own or (own.visits < FEWEST_VISITS and edition != WHOLE_SITE):
        found.append(counting.trending(whole.reads, its.subjects, baselines[WHOLE_SITE], fewest))
    return pl.concat(found).unique(["region", "subject"], keep="first", maintain_order=True)


def refresh(time: int) -> str:
    return _finder(related_lists.generation()).run(time)


@lru_cache(maxsize=1)
def _finder(generation: bytes) -> _TrendFinder:
    """Returns the trend finder, made anew when Redis has been emptied, as after a restore."""
    return _TrendFinder()
