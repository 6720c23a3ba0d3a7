"""The article counters: what has happened to each article, as arrays indexed by its number.

Row 0 belongs to no article, and holds the whole site's sums. Each event adds its weight.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Integers, Numbers, Records, padded
from newsrec_core.click_value import BOUNCE_SECONDS, LONG_SECONDS
from newsrec_core.event import SOMEWHERE, EventType
from newsrec_core.kernel import kernel
from newsrec_core.signal import SERVED
from newsrec_core.time import HOUR, MINUTE

HALF_LIVES = {"1m": MINUTE, "5m": 5 * MINUTE, "20m": 20 * MINUTE, "2h": 2 * HOUR, "1d": 24 * HOUR}
_RATES = 1 / np.array(list(HALF_LIVES.values()))
# How many times each half-life goes into the next, so that one exponential serves them all.
_QUICKER = np.array([*(b // a for a, b in pairwise(HALF_LIVES.values())), 1])
_NOTHING = 2.0**-40
HOURS = 48
READS, CLICKS, SERVINGS = range(3)
# The kinds of showing. The last is an impression with no position, as its share of its page.
SERVED_TO, SEEN, SHARED_OUT = range(3)
_FADING = 0.93  # of a page's size, with each later impression
SEEN_OF_SERVED = 0.1  # with fewer impressions than this, a site is taken not to report them

# Positions 1 to 10 each have a band; later ones share, and band 0 is for an unknown position.
BAND = np.digitize(np.arange(256), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 16, 26])
BAND[SOMEWHERE] = 0
BANDS = int(BAND.max()) + 1
# An average article's chance of a click in each band, until a site's own clicks say otherwise.
ASSUMED_CLICK_RATES = 0.1 / np.sqrt([5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 13, 20, 40])


class ArticleCounters(NamedTuple):
    recent: Floats  # [article, half-life]: reads, decayed up to `last_read`
    first_read: Integers  # 0 until there is one
    last_read: Integers
    hourly: Floats  # [article, hour % HOURS]: reads in the hours up to `last_read`
    readers: Floats  # [article, event type]: how many readers did that, each counted once
    unweighted: Integers  # [article, READS, CLICKS or SERVINGS]: plain counts, to show to editors
    dwell: Floats  # [article, 2]: readers who left at once, and readers who stayed long
    served: Floats  # [article, band]: to a server, or else seen in a browser
    seen: Floats  # [article, band]: impressions
    clicked: Floats  # [article, band]: reads that came from a page
    # [article, kind of showing, half-life]: weighed by position, and decayed up to `last_shown`
    recently_shown: Floats
    last_shown: Integers  # [article, kind of showing]
    seen_among: Floats  # [article, 2]: the summed logarithms of its pages' sizes, and their weight

    @classmethod
    def empty(cls) -> "ArticleCounters":
        def floats(columns: int) -> Floats:
            return np.zeros((1, columns), np.float32)

        return cls(
            recent=np.zeros((1, len(HALF_LIVES))),
            first_read=np.zeros(1, np.int64),
            last_read=np.zeros(1, np.int64),
            hourly=floats(HOURS),
            readers=np.zeros((1, len(EventType))),
            unweighted=np.zeros((1, 3), np.int64),
            dwell=np.zeros((1, 2)),
            served=np.zeros((1, BANDS)),
            seen=np.zeros((1, BANDS)),
            clicked=np.zeros((1, BANDS)),
            recently_shown=np.zeros((1, 3, len(HALF_LIVES))),
            last_shown=np.zeros((1, 3), np.int64),
            seen_among=np.zeros((1, 2)),
        )

    def with_rows(self, rows: int) -> "ArticleCounters":
        arrays: list[Any] = [padded(array, rows) for array in self]
        return ArticleCounters(*arrays)

    def add(self, signals: Records) -> None:
        _add(self, signals)

    def join(self, twin: int, article: int) -> None:
        """Moves a twin's counts to its article, so that doing so again changes nothing."""
        both = [article, twin]
        last_read, last_shown = self.last_read[both].max(), self.last_shown[both].max(axis=0)
        age = last_read - self.last_read[both, None]
        self.recent[both] *= np.exp2(-age * _RATES)
        self.recently_shown[both] *= np.exp2(
            (self.last_shown[both] - last_shown)[..., None] * _RATES
        )
        last_hours = self.last_read[both, None] // HOUR
        hours = last_hours - (last_hours - np.arange(HOURS)) % HOURS
        self.hourly[both] *= hours > last_read // HOUR - HOURS
        first_read = min(filter(None, self.first_read[both]), default=0)
        for counts in self:
            counts[article] += counts[twin]
            counts[twin] = 0
        self.first_read[article], self.last_read[article] = first_read, last_read
        self.last_shown[article] = last_shown

    def reads(self, articles: Numbers, time: int) -> Floats:
        """Returns the articles' decayed read counts at `time`, as [half-life, article]."""
        return decayed(self.recent, self.last_read, articles, time)

    def reads_since(self, time: int) -> Floats:
        """Returns each article's reads from the start of that hour, within the last `HOURS`."""
        last = self.last_read[:, None] // HOUR
        hours = last - (last - np.arange(HOURS)) % HOURS
        reads: Floats = (self.hourly * (hours >= time // HOUR)).sum(axis=1)
        reads[0] = 0
        return reads

    def response(self, articles: Numbers, click_rates: Floats) -> tuple[Floats, Floats]:
        """Returns each article's clicks from pages, and an average article's in its positions."""
        return responses(self.clicked, self.shown(), articles, click_rates)

    def shown(self) -> Floats:
        """Returns impressions if reported, as a page's end often goes unseen; else servings."""
        return self.seen if reports_impressions(self.seen, self.served) else self.served


@kernel(fastmath=True)
def responses(
    clicked: Floats, shown: Floats, articles: Numbers, rates: Floats
) -> tuple[Floats, Floats]:
    clicks, expected = np.zeros(len(articles)), np.zeros(len(articles))
    for place, article in enumerate(articles):
        its_clicks = its_expected = 0.0
        for band in range(BANDS):
            its_clicks += clicked[article, band]
            its_expected += shown[article, band] * rates[band]
        clicks[place], expected[place] = its_clicks, its_expected
    return clicks, expected


@kernel()
def reports_impressions(seen: Floats, served: Floats) -> bool:
    return bool(seen[0].sum() > SEEN_OF_SERVED * served[0].sum())


@kernel()
def _add(counters: ArticleCounters, signals: Records) -> None:
    for signal in signals:
        band, family, weight = BAND[signal["position"]], signal["family"], signal["weight"]
        pull, size = weight * ASSUMED_CLICK_RATES[band], signal["seen_among"]
        rows: Any = np.int32(0), signal["article"]
        for row in rows:
            if family == SERVED or (
                family == EventType.IMPRESSION.value and signal["from_browser"]
            ):
                counters.served[row, band] += weight
                _add_showing(counters, row, SERVED_TO, signal["time"], pull)
            if family == SERVED:
                counters.unweighted[row, SERVINGS] += 1
                continue
            change = signal["change"] * weight
            # A server may take back, at its full weight, a like that a browser gave at less.
            counters.readers[row, family] = max(counters.readers[row, family] + change, 0)
            if family == EventType.IMPRESSION.value:
                counters.seen[row, band] += change
                _add_showing(counters, row, SEEN, signal["time"], pull)
                if size and not band:
                    _add_showing(counters, row, SHARED_OUT, signal["time"], weight / size)
                    _add_size(counters.seen_among[row], size, weight)
            elif family == EventType.READ.value:
                _add_dwell(counters.dwell[row], signal["earlier_dwell"], -weight)
                _add_dwell(counters.dwell[row], signal["dwell"], weight)
                counters.unweighted[row, READS] += signal["change"]
                # A reader who returns is no new reader, but theirs is a new read.
                is_new = signal["change"] > 0 or signal["returns"]
                is_click = is_new and signal["position"] > 0
                counters.unweighted[row, CLICKS] += is_click
                if is_new and weight:
                    counters.clicked[row, band] += weight * is_click
                    _add_read(counters, row, signal["time"], weight)


@kernel()
def _add_dwell(sums: Floats, seconds: int, weight: float) -> None:
    sums[0] += weight * (0 < seconds < BOUNCE_SECONDS)
    sums[1] += weight * (seconds >= LONG_SECONDS)


@kernel()
def _add_read(counters: ArticleCounters, row: int, time: int, weight: float) -> None:
    last = counters.last_read[row]
    newest = _add_decaying(counters.recent[row], last, time, weight)
    for hour in range(max(last // HOUR, newest // HOUR - HOURS), newest // HOUR):
        counters.hourly[row, (hour + 1) % HOURS] = 0
    if newest // HOUR - time // HOUR < HOURS:
        counters.hourly[row, time // HOUR % HOURS] += weight
    counters.last_read[row] = newest
    counters.first_read[row] = min(counters.first_read[row] or time, time)


@kernel()
def _add_showing(counters: ArticleCounters, row: int, kind: int, time: int, amount: float) -> None:
    sums, last = counters.recently_shown[row, kind], counters.last_shown[row, kind]
    counters.last_shown[row, kind] = _add_decaying(sums, last, time, amount)


@kernel()
def _add_size(sums: Floats, size: int, weight: float) -> None:
    sums *= _FADING**weight
    sums[0] += weight * np.log(np.float64(size))
    sums[1] += weight


@kernel()
def _add_decaying(sums: Floats, last: int, time: int, amount: float) -> int:
    """Adds to sums that were decayed up to `last`, and returns the time they now stand at."""
    newest = max(last, time)
    for column, rate in enumerate(_RATES):
        earlier = sums[column] * np.exp2((last - newest) * rate)
        sums[column] = earlier + amount * np.exp2((time - newest) * rate)
    return newest


@kernel()
def decayed(recent: Floats, last_read: Integers, articles: Numbers, time: int) -> Floats:
    """Returns the counts in `recent` decayed to `time`, as [half-life, article]."""
    reads = np.empty((len(_RATES), len(articles)))
    left, slower = np.empty(len(articles)), np.empty(len(articles))  # of a read, after decay
    for column, article in enumerate(articles):
        left[column] = np.exp2(max(min(0, last_read[article] - time) * _RATES[-1], -60))
    for span in range(len(_RATES) - 1, -1, -1):
        for column in range(len(left)):
            slower[column] = left[column]
        for _ in range(1, _QUICKER[span]):
            for column in range(len(left)):
                left[column] *= slower[column]
        for column, article in enumerate(articles):
            left[column] *= left[column] > _NOTHING
            reads[span, column] = recent[article, span] * left[column]
    return reads


@kernel(inline="always")
def decayed_one(recent: Floats, last_read: Integers, article: int, span: int, time: int) -> float:
    halvings = max(0, time - last_read[article]) * _RATES[span]
    return float(recent[article, span] * np.exp2(-halvings)) if halvings < 40 else 0.0
