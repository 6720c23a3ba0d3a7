"""Features of how the reader reads: how long, how early, and in what order of categories."""

import numpy as np

from newsrec_core.arrays import Floats, Integers, Numbers, Records
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.kernel import kernel
from newsrec_core.reader import VISIT_GAP
from newsrec_core.time import HOUR

_OF_ARTICLES = (
    "category_in_visit",  # the reader's reads in it, in this visit
    "category_at_stage",  # its share of their reads that opened a visit, or of the later ones
    "category_after_last",  # how often they went to it from the category of their last read
    "age_against_usual",  # against the age at which they read articles
    "reads_since_published",
)
_OF_THE_READER = (
    "reader_keeps_to_category",  # from one read to the next
    "reader_usual_age",
    "reader_last_dwell",
    "reader_usual_dwell",
)
SUBJECT = "The reader's habits"
NAMES = (*_OF_ARTICLES, *_OF_THE_READER)
LATEST_READS = 100


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    if not len(context.reads):
        return
    catalogue, time = context.catalogue, context.query.time
    reads, times = context.reads[:LATEST_READS], context.read_times[:LATEST_READS]
    category = catalogue.category
    _categories(articles, reads, times, category.of, len(category.values), time, table)
    _ages(articles, reads, times, catalogue.dated(time), time, table)
    _dwell(context.acts, table[-2:])


@kernel()
def _categories(
    articles: Numbers,
    reads: Numbers,
    times: Integers,
    category: Numbers,
    size: int,
    time: int,
    table: Floats,
) -> None:
    sums, kept = np.zeros((3, size), np.float32), 0
    in_visit = reading = time - times[0] <= VISIT_GAP
    for back, read in enumerate(reads):
        code, has_earlier = category[read], back + 1 < len(reads)
        went_on = has_earlier and times[back] - times[back + 1] <= VISIT_GAP
        sums[0, code] += in_visit
        sums[1, code] += (went_on == reading) / (len(reads) + 2)
        if has_earlier:
            sums[2, code] += category[reads[back + 1]] == category[reads[0]]
            kept += category[reads[back + 1]] == code
        in_visit &= went_on
    for column, article in enumerate(articles):
        for row in range(len(sums)):
            table[row, column] = sums[row, category[article]]
    table[len(_OF_ARTICLES)] = (kept + 0.3) / (len(reads) + 1)


@kernel()
def _ages(
    articles: Numbers,
    reads: Numbers,
    times: Integers,
    published: Integers,
    time: int,
    table: Floats,
) -> None:
    usual = 0.0
    for back, read in enumerate(reads):
        usual += np.log1p(max(times[back] - published[read], 0) / HOUR) / len(reads)
    earliest_first = times[::-1]
    for column, article in enumerate(articles):
        table[3, column] = np.log1p(max(time - published[article], 0) / HOUR) - usual
        table[4, column] = len(times) - np.searchsorted(earliest_first, published[article])
    table[len(_OF_ARTICLES) + 1] = usual


@kernel()
def _dwell(acts: Records, table: Floats) -> None:
    total, count = 0.0, 0
    for act in acts[::-1]:
        if count == LATEST_READS:
            break
        if act["type"] == EventType.READ.value:
            if not count:
                table[0] = act["dwell"]
            total, count = total + np.log1p(np.float64(act["dwell"])), count + 1
    table[1] = total / max(count, 1)
