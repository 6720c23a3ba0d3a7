"""How an article stands to this reader's own history."""

import numpy as np
from numba import njit

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.meters import HOURS, Meters
from newsrec_core.reader import VISIT_GAP
from newsrec_core.time import HOUR, MINUTE

NAMES = (
    "category_recent",
    "category_long_term",
    "publisher_recent",
    "publisher_long_term",
    "category_reads",
    "reads_since_category",
    "category_vs_site",
    "times_seen",  # without opening it
    "passed_over",  # its share of the site's reads, summed over the hours of earlier visits
    "passed_over_last_visit",
    "new_since_last_visit",  # hours from the end of that visit to its first read by anyone
    "age_against_last",
    "popularity_against_last",
    "reader_reads",
    "reader_visit_reads",
    "reader_idle",  # in doublings of two minutes: finer would learn a tracker's quirks
    "reader_visit_gap",
    "reader_mainstream",
    "last_popularity",
)
_LATEST = 50


def rows(context: Context, articles: Numbers) -> Floats:
    catalogue = context.catalogue
    table = np.zeros((len(NAMES), len(articles)), np.float32)
    if len(context.acted_on):
        table[:2] = context.categories.shares.take(catalogue.category.of[articles], axis=1)
        table[2:4] = context.publishers.shares.take(catalogue.publisher.of[articles], axis=1)
        seen = context.articles_with(EventType.IMPRESSION)
        _fill(
            table,
            articles,
            context.reads,
            context.read_times,
            seen,
            catalogue.category.of,
            len(catalogue.category.values),
            catalogue.published,
            context.meters,
            context.query.time,
        )
    return table


@njit(cache=True)
def _fill(table, articles, reads, times, seen, category, categories, published, meters, time):
    for column, article in enumerate(articles):
        for other in seen:
            table[7, column] += other == article
    if not len(reads):
        return
    count = np.zeros(categories)
    since = np.full(categories, 1000.0)
    site = np.zeros(categories)
    for back in range(len(reads) - 1, -1, -1):
        count[category[reads[back]]] += 1
        since[category[reads[back]]] = back
    for article in articles:
        site[category[article]] += meters.recent[article, -1] / (meters.recent[0, -1] + 1)
    visit = 0
    while visit < len(times) and (times[visit - 1] if visit else time) - times[visit] <= VISIT_GAP:
        visit += 1
    last = reads[0]
    last_pop = meters.recent[last, 2] * np.exp2((meters.last_read[last] - time) / (20 * MINUTE))
    mainstream, known = 0.0, 0
    for back in range(min(len(reads), _LATEST)):
        share = _share_then(meters, reads[back], times[back] // HOUR)
        if share:
            mainstream += np.log(share)
            known += 1
    for column, article in enumerate(articles):
        code = category[article]
        table[4, column] = count[code]
        table[5, column] = since[code]
        table[6, column] = (count[code] + 1) / (site[code] * len(reads) + 1)
        for back in range(visit, min(len(reads), _LATEST)):
            if time - times[back] > HOURS * HOUR:
                break
            share = _share_then(meters, article, times[back] // HOUR)
            table[8, column] += share
            if back == visit:
                table[9, column] = share
        if visit < len(times):
            table[10, column] = ((meters.first_read[article] or time) - times[visit]) / HOUR
        table[11, column] = (published[article] - published[last]) / HOUR if last else 0
        pop = meters.recent[article, 2] * np.exp2(
            (meters.last_read[article] - time) / (20 * MINUTE)
        )
        table[12, column] = (pop + 1) / (last_pop + 1)
    table[13] = len(reads)
    table[14] = visit
    table[15] = int(np.log2(1 + max(0, time - times[0]) // (2 * MINUTE)))
    table[16] = (time - times[visit]) / HOUR if visit < len(times) else 1e6
    table[17] = mainstream / known if known else 0
    table[18] = last_pop / (meters.recent[0, 2] + 1)


@njit(cache=True)
def _share_then(meters: Meters, article: int, hour: int) -> float:
    """Of the site's reads in that hour, as far back as the meters go."""
    if hour > meters.last_read[article] // HOUR or hour <= meters.last_read[0] // HOUR - HOURS:
        return 0.0
    return float(meters.hourly[article, hour % HOURS] / (meters.hourly[0, hour % HOURS] + 1))
