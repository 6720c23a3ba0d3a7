"""The lists that the SQL rule and ALS made for this reader."""

from functools import partial

from newsrec_core.arrays import NO_NUMBERS, Numbers
from newsrec_core.context import Context
from newsrec_core.slate import Reason
from newsrec_core.source import Source


def recall(name: str, context: Context) -> Numbers:
    return context.query.reader.suggested.get(name, NO_NUMBERS)


SQL_RULE = Source(
    Reason("sql_rule", "A top story in your interests"), 10, partial(recall, "sql_rule")
)
ALS = Source(Reason("als", "Read at length by readers like you"), 10, partial(recall, "als"))
