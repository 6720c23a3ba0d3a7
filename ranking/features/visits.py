"""Features of the reader's visits, and of what they had the chance to open and didn't."""

import numpy as np

from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.article_counters import HALF_LIVES, HOURS, ArticleCounters
from newsrec_core.context import Context
from newsrec_core.kernel import kernel
from newsrec_core.reader import VISIT_GAP
from newsrec_core.time import HOUR, MINUTE

_OF_ARTICLES = (
    "passed_over",  # its share of the site's reads, summed over the hours of earlier visits
    "passed_over_last_visit",
    "new_since_last_visit",  # hours from the end of that visit to its first read by anyone
    "age_against_last",
    "popularity_against_last",
)
_OF_THE_READER = (
    "reader_reads",
    "reader_visit_reads",
    "reader_idle",  # in doublings of two minutes: finer would learn a tracker's quirks
    "reader_visit_gap",
    "reader_mainstream",  # how popular their reads were at the time
    "last_popularity",
)
SUBJECT = "The reader's visits"
NAMES = (*_OF_ARTICLES, *_OF_THE_READER)
LATEST_READS = 50
_NO_EARLIER_VISIT = 1e6
_LATELY, _HALF_LIFE = list(HALF_LIVES).index("20m"), HALF_LIVES["20m"]


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    reads, times = context.reads, context.read_times
    published = context.catalogue.dated(context.query.time)
    _fill(articles, reads, times, published, context.article_counters, context.query.time, table)


@kernel(error_model="numpy")
def _fill(
    articles: Numbers,
    reads: Numbers,
    times: Integers,
    published: Integers,
    counters: ArticleCounters,
    time: int,
    table: Floats,
) -> None:
    if not len(reads):
        return
    hourly, recent, last_read = counters.hourly, counters.recent, counters.last_read
    visit, last = _reads_in_this_visit(times, time), reads[0]
    earlier = times[visit:LATEST_READS]
    last_popularity = _reads_lately(recent, last_read, last, time)
    hours, counts = _by_hour(earlier, time - HOURS * HOUR)
    for column, article in enumerate(articles):
        passed_over = 0.0
        for place, hour in enumerate(hours):
            passed_over += counts[place] * _share_then(hourly, last_read, article, hour)
        of_article = (
            passed_over,
            _share_then(hourly, last_read, article, earlier[0] // HOUR) if len(earlier) else 0.0,
            ((counters.first_read[article] or time) - earlier[0]) / HOUR if len(earlier) else 0.0,
            (published[article] - published[last]) / HOUR if published[last] <= time else 0.0,
            (_reads_lately(recent, last_read, article, time) + 1) / (last_popularity + 1),
        )
        for row, value in enumerate(of_article):
            table[row, column] = value
    of_reader = (
        float(len(reads)),
        float(visit),
        np.floor(np.log2(1 + max(0, time - times[0]) // (2 * MINUTE))),
        (time - earlier[0]) / HOUR if len(earlier) else _NO_EARLIER_VISIT,
        _mainstream(hourly, last_read, reads[:LATEST_READS], times),
        last_popularity / (recent[0, _LATELY] + 1),
    )
    for row, value in enumerate(of_reader, len(_OF_ARTICLES)):
        for column in range(len(articles)):
            table[row, column] = value


@kernel()
def _by_hour(times: Integers, since: int) -> tuple[Integers, Integers]:
    """Returns the hours that these reads, latest first, fall in, and how many fall in each."""
    hours, counts, found = np.empty_like(times), np.zeros_like(times), 0
    for then in times:
        if then < since:
            break
        if not found or hours[found - 1] != then // HOUR:
            hours[found], found = then // HOUR, found + 1
        counts[found - 1] += 1
    return hours[:found], counts


@kernel()
def _reads_in_this_visit(times: Integers, time: int) -> int:
    for count, earlier in enumerate(times):
        if time - earlier > VISIT_GAP:
            return count
        time = earlier
    return len(times)


@kernel()
def _mainstream(hourly: Floats, last_read: Integers, reads: Numbers, times: Integers) -> float:
    total, known = 0.0, 0
    for back, article in enumerate(reads):
        share = _share_then(hourly, last_read, article, times[back] // HOUR)
        if share:
            total, known = total + np.log(share), known + 1
    return total / max(known, 1)


@kernel(inline="always")
def _reads_lately(recent: Floats, last_read: Integers, article: int, time: int) -> float:
    idle = max(0, time - last_read[article])
    return float(recent[article, _LATELY] * np.exp2(-min(idle / _HALF_LIFE, 60)))


@kernel(inline="always")
def _share_then(hourly: Floats, last_read: Integers, article: int, hour: int) -> float:
    """Returns the article's share of the site's reads in that hour, or 0 if it is too long ago."""
    if hour > last_read[article] // HOUR or hour <= last_read[0] // HOUR - HOURS:
        return 0.0
    return float(hourly[article, hour % HOURS] / (hourly[0, hour % HOURS] + 1))
