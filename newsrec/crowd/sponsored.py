"""Takes the crowd weight from events on sponsored articles, which train nothing.

This isn't stored with an event as a network's weight is. An article may be marked as sponsored
after its first reads, or arrive after them, so its kind is looked up whenever events are counted.
"""

import polars as pl

from newsrec.storage import articles
from newsrec_core.arrays import Numbers


def left_out_of(events: pl.DataFrame, sponsored: Numbers | None = None) -> pl.DataFrame:
    """Returns the rows whose `article` isn't sponsored: now, unless the numbers are given."""
    numbers = articles.sponsored() if sponsored is None else sponsored
    return events.remove(pl.col("article").is_in(numbers.tolist())) if len(numbers) else events
