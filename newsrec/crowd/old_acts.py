"""Restores acts that were cut from a reader's history, so that a browser's repeat isn't new.

A repeat has the weight of the first act. If it seemed new, one reader could be counted any number
of times, by filling their history in between.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from exposure.history import Histories
from newsrec.base.config import policy
from newsrec.storage.log import events
from newsrec.storage.log.event_rows import as_acts, owners


def restored(histories: Histories, rows: pl.DataFrame, reader_ids: Sequence[str]) -> Histories:
    """Returns the histories, with earlier acts on each article that a browser reports on here."""
    may_be_cut = np.flatnonzero(np.bincount(histories.reader) >= policy().remembered_reads)
    if not len(may_be_cut):
        return histories
    stretch = range(rows["sequence"][0], rows["sequence"][-1] + 1)
    old = events.before_browsers(stretch, [reader_ids[place] for place in may_be_cut.tolist()])
    return Histories.joined(histories.split(len(reader_ids)), as_acts(old), owners(old, reader_ids))
