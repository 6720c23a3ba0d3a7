"""Sets readers' relevances, which the SQL rule ranks by."""

import polars as pl

from newsrec.base.outcome import Outcome
from newsrec.storage.log import relevances

AT_ONCE = 10_000


def load(rows: pl.DataFrame) -> Outcome:
    """Stores a file's relevances. Values match in any letter case, and the later row wins."""
    folded = {value: value.casefold() for value in rows["value"].unique()}
    latest = rows.with_columns(pl.col("value").replace(folded))
    latest = latest.unique(relevances.KEY, keep="last", maintain_order=True)
    counts = [relevances.store(part) for part in latest.iter_slices(AT_ONCE)]
    added, updated = (sum(count[place] for count in counts) for place in range(2))
    return Outcome(added, updated, len(rows) - added - updated)
