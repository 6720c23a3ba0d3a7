"""Keeps the co-visitation index up with the log."""

import numpy as np
import polars as pl

from newsrec.crowd import sponsored
from newsrec.related.lists import RelatedLists
from newsrec.related.reader_numbers import ReaderNumbers
from newsrec.storage import articles, erased_readers
from newsrec.storage.log import events, reads
from newsrec_core.arrays import NO_NUMBERS
from newsrec_core.time import HOUR

EVENTS_AT_ONCE = 100_000
EVENTS_A_STEP = 1_000_000  # since each step passes over all readers
# So many events between two runs are an import, which shouldn't have to share its cores.
IMPORT_EVENTS = 100_000


class ReadTail:
    def __init__(self, lists: RelatedLists) -> None:
        self._lists = lists
        self._readers = ReaderNumbers()
        self._erased_until = erased_readers.end()  # earlier ones are in the log already
        self._end = events.last_sequence()
        self._goal = self.sequence = 0
        self._since = self._expired = 0
        self._sponsored = NO_NUMBERS

    def look(self, since: int) -> None:
        """Drops erased readers and expired reads, and notes how far the log reaches."""
        self._since = since
        for place, hashes in erased_readers.after(self._erased_until):
            self._lists.forget_reader(*self._readers.of(hashes).tolist())
            self._erased_until = place
        if since - self._expired >= HOUR:
            self._readers.keep_only(self._lists.expire_reads(since))
            self._expired = since
        before, self._end = self._end, events.last_sequence()
        self._follow_sponsored()
        self._goal = self._end if self._end - before < IMPORT_EVENTS else self.sequence

    @property
    def is_current(self) -> bool:
        return self.sequence >= self._end

    def step(self) -> bool:
        """Counts the next stretch of the log, and returns whether there is more."""
        if self.sequence < self._goal:
            end = min(self._goal, self.sequence + EVENTS_A_STEP)
            starts = range(self.sequence + 1, end + 1, EVENTS_AT_ONCE)
            stretches = (range(start, min(start + EVENTS_AT_ONCE, end + 1)) for start in starts)
            if len(rows := pl.concat(map(self._reads_within, stretches))):
                readers = self._readers.of(rows["reader_id"].to_numpy())
                self._lists.add_reads(readers, rows["article"].to_numpy(), rows["time"].to_numpy())
            self.sequence = end
        return self.sequence < self._goal

    def _reads_within(self, sequences: range) -> pl.DataFrame:
        """Returns the reads that count, with hashes for their readers' ids."""
        rows = sponsored.left_out_of(reads.within(sequences, self._since), self._sponsored)
        return rows.with_columns(reader_id=erased_readers.hashed(rows["reader_id"]))

    def _follow_sponsored(self) -> None:
        """Starts again if an article has become sponsored, or stopped being, since it was read."""
        before, self._sponsored = self._sponsored, articles.sponsored()
        changed = np.setxor1d(before, self._sponsored).tolist()
        if self.sequence and reads.any_of(changed, until=self.sequence):
            self._lists.forget_reads()
            self.sequence = 0
