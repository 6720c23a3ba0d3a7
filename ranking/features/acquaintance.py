"""Features of whether the reader has already seen an article on a page, or read it."""

from newsrec_core.arrays import Floats, Numbers, Records
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.kernel import kernel
from newsrec_core.time import HOUR

SUBJECT = "What the reader has seen"
# Only a query that brings its own candidates can have one that was read.
NAMES = ("times_seen", "hours_since_seen", "times_read", "hours_since_read")
LATEST_ACTS = 200
_NEVER = 1000.0  # in place of the hours


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    _fill(articles, context.acts[-LATEST_ACTS:], context.query.time, table)


@kernel()
def _fill(articles: Numbers, acts: Records, time: int, table: Floats) -> None:
    table[1] = table[3] = _NEVER
    for act in acts:
        if act["type"] > EventType.READ.value:
            continue
        row, its, hours = 2 * act["type"], act["article"], max(time - act["time"], 0) / HOUR
        for column, article in enumerate(articles):
            if article == its:
                table[row, column] += 1
                table[row + 1, column] = hours
