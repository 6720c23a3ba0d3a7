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
    last_popularity = _decayed(recent[last, _LATELY], time - last_read[last])
    for back, then in enumerate(earlier):
        hour = then // HOUR
        if back and (then < time - HOURS * HOUR or hour == earlier[back - 1] // HOUR):
            continue
        count = 0
        for other in earlier:
            count += other // HOUR == hour and other >= time - HOURS * HOUR
        slot, scale = _slot_and_scale(hourly, last_read, hour)
        for column, article in enumerate(articles):
            share = hourly[article, slot] * scale * (last_read[article] >= hour * HOUR)
            table[0, column] += count * share
            table[1, column] += 0 if back else share
    first_read = counters.first_read
    for column, article in enumerate(articles):
        if len(earlier):
            table[2, column] = ((first_read[article] or time) - earlier[0]) / HOUR
        if published[last] <= time:
            table[3, column] = (published[article] - published[last]) / HOUR
        lately = _decayed(recent[article, _LATELY], time - last_read[article])
        table[4, column] = (lately + 1) / (last_popularity + 1)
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
        hour = times[back] // HOUR
        slot, scale = _slot_and_scale(hourly, last_read, hour)
        share = hourly[article, slot] * scale * (last_read[article] >= hour * HOUR)
        if share:
            total, known = total + np.log(share), known + 1
    return total / max(known, 1)


@kernel(inline="always")
def _decayed(reads: float, idle: int) -> float:
    return float(reads * np.exp2(-min(max(0, idle) / _HALF_LIFE, 60)))


@kernel(inline="always")
def _slot_and_scale(hourly: Floats, last_read: Integers, hour: int) -> tuple[int, float]:
    """Returns an hour's column, and what makes its reads a share: 0 if it is too long ago.

    The column holds an earlier hour's reads for an article that hasn't been read since.
    """
    is_kept = hour > last_read[0] // HOUR - HOURS
    return hour % HOURS, is_kept / (hourly[0, hour % HOURS] + 1)
