"""Features of an article's age, and of how its readers took it."""

from newsrec_core import click_value
from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.article_counters import ArticleCounters
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.kernel import kernel
from newsrec_core.time import HOUR

SUBJECT = "The article's age and worth"
NAMES = (
    "hours_old",
    "hours_since_first_read",  # the age, where the time of publication is rough or missing
    "hours_since_last_read",
    "reads",  # against the site's in about a day
    "hot_share",
    "worth",  # of a click on it, against the site's average
)
PRIOR_READS = 10
_NEVER_READ = 1e6


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    hot, published = context.snapshot.hot, context.catalogue.dated(context.query.time)
    _fill(context.article_counters, articles, published, hot.shares, context.query.time, table)


@kernel(error_model="numpy")
def _fill(
    counters: ArticleCounters,
    articles: Numbers,
    published: Integers,
    hot: Floats,
    time: int,
    table: Floats,
) -> None:
    counts, dwell = counters.readers, counters.dwell
    first_read, last_read, lately = (
        counters.first_read,
        counters.last_read,
        counters.recent[0, -1] + 1,
    )
    site_reads = counts[0, EventType.READ.value]
    usual = max((_total_value(counts, dwell, 0) + 1) / (site_reads + 1), click_value.BOUNCE)
    for column, article in enumerate(articles):
        reads = counts[article, EventType.READ.value]
        relative = (_total_value(counts, dwell, article) / usual + PRIOR_READS) / (
            reads + PRIOR_READS
        )
        table[0, column] = (time - published[article]) / HOUR
        table[1, column] = (time - first_read[article]) / HOUR if reads else _NEVER_READ
        table[2, column] = (time - last_read[article]) / HOUR if reads else _NEVER_READ
        table[3, column] = reads / lately
        table[4, column] = hot[min(article, len(hot) - 1)]
        table[5, column] = max(relative, 0.05)


@kernel(inline="always")
def _total_value(counts: Floats, dwell: Floats, row: int) -> float:
    """Returns the summed click value of an article's reads, or of the site's in row 0."""
    endorsed = counts[row, EventType.LIKE.value] + counts[row, EventType.COLLECT.value]
    endorsed += counts[row, EventType.SHARE.value]
    return float(
        counts[row, EventType.READ.value]
        + (click_value.BOUNCE - 1) * dwell[row, 0]
        + (click_value.LONG_READ - 1) * dwell[row, 1]
        + (click_value.ENDORSED - 1) * endorsed
        + (click_value.DISLIKED - 1) * counts[row, EventType.DISLIKE.value]
    )
