"""Lists of the latest reads by a crowd, such as those "in this region" or "after that article".

A list has a fixed length, so it spans minutes on a busy site and days on a quiet one. That is what
lets one set of settings suit both.
"""

from enum import IntEnum
from itertools import pairwise

import numpy as np

from newsrec_core.arrays import Integers, Records
from newsrec_core.kernel import kernel
from newsrec_core.read_counts import FROM_BROWSER, LONGEST, ReadCounts
from newsrec_core.reader import Stage
from newsrec_core.time import DAY, SECOND


class Crowd(IntEnum):
    SITE = 0
    STAGE = 1
    DEVICE = 2
    REGION = 3
    NEXT = 4  # read straight after an article, in the same visit
    TOGETHER = 5  # read within a few reads of an article


LENGTH = {
    Crowd.SITE: LONGEST,
    Crowd.STAGE: 2048,
    Crowd.DEVICE: 2048,
    Crowd.REGION: 1024,
    Crowd.NEXT: 1024,
    Crowd.TOGETHER: 1024,
}
TOGETHER_READS = 5
LIFETIME = 14 * DAY  # a list that nobody has added to for this long is gone
_MOST_WAITING = 64 * 8  # bytes of entries


class RecentReads:
    """One crowd's latest reads, immutable so that they are counted once until the next read.

    Most lists get many reads between two uses, so new entries wait unsorted until one comes.
    """

    __slots__ = ("_counts", "_length", "_parts", "newest")

    def __init__(self, entries: Integers) -> None:
        self._parts, self._length = (entries, b""), len(entries)
        self.newest: int = (entries.item(-1) >> 32) * SECOND if len(entries) else 0
        self._counts: ReadCounts | None = None

    @property
    def entries(self) -> Integers:
        """The reads, oldest first, as seconds << 32 | article, with FROM_BROWSER if they were."""
        entries, waiting = self._parts
        if waiting:
            entries = _merge(entries, np.frombuffer(waiting, np.int64), self._length)
            self._parts = entries, b""
        return entries

    def extended(self, packed: bytes, newest: int, length: int) -> "RecentReads":
        entries, waiting = self._parts
        longer = RecentReads.__new__(RecentReads)
        longer._parts, longer._length = (entries, waiting + packed), length
        longer.newest, longer._counts = max(self.newest, newest), None
        if len(waiting) + len(packed) > _MOST_WAITING:
            longer._parts = longer.entries, b""
        return longer

    def read_counts(self) -> ReadCounts:
        if self._counts is None:
            self._counts = ReadCounts(self.entries, self.newest)
        return self._counts


EMPTY = RecentReads(np.zeros(0, np.int64))


class RecentReadsIndex:
    def __init__(self, by_key: dict[int, RecentReads] | None = None) -> None:
        self.by_key = by_key or {}

    def read_counts(self, crowd: Crowd, value: int, time: int) -> ReadCounts:
        recent = self.by_key.get(crowd << 32 | value, EMPTY)
        return (recent if recent.newest > time - LIFETIME else EMPTY).read_counts()

    def add(self, reads: Records) -> None:
        keys, entries = _entries(
            *(np.ascontiguousarray(reads[name], np.int64) for name in _ENTRY_FIELDS)
        )
        order = keys.argsort(kind="stable")
        keys, entries = keys[order], entries[order]
        starts = np.concatenate(([True], keys[1:] != keys[:-1])).nonzero()[0]
        newest = (np.maximum.reduceat(entries, starts) >> 32) * SECOND
        packed, bounds = entries.tobytes(), [*(starts * entries.itemsize).tolist(), entries.nbytes]
        for key, time, (start, end) in zip(
            keys[starts].tolist(), newest.tolist(), pairwise(bounds), strict=True
        ):
            known = self.by_key.get(key, EMPTY)
            self.by_key[key] = known.extended(packed[start:end], time, LENGTH[key >> 32])

    def forget_stale(self, time: int) -> None:
        oldest = time - LIFETIME
        self.by_key = {key: recent for key, recent in self.by_key.items() if recent.newest > oldest}


_ENTRY_FIELDS = ("time", "article", "stage", "device", "region", "earlier", "from_browser")


@kernel()
def _entries(
    time: Integers,
    article: Integers,
    stage: Integers,
    device: Integers,
    region: Integers,
    earlier: Integers,
    from_browser: Integers,
) -> tuple[Integers, Integers]:
    """Returns the key of each list that a read goes on, and the read's entry in that list."""
    found = []
    for read in range(len(time)):
        stamp = (
            min(max(time[read] // SECOND, 0), 2**31 - 1) << 32 | from_browser[read] * FROM_BROWSER
        )
        entry = stamp | article[read]
        found.append((Crowd.SITE.value << 32, entry))
        found.append((Crowd.STAGE.value << 32 | stage[read], entry))
        if device[read]:
            found.append((Crowd.DEVICE.value << 32 | device[read], entry))
        if region[read]:
            found.append((Crowd.REGION.value << 32 | region[read], entry))
        if stage[read] == Stage.READING.value:
            found.append((Crowd.NEXT.value << 32 | earlier[read, 0], entry))
        for back, other in enumerate(earlier[read, :TOGETHER_READS]):
            if other and other not in earlier[read, :back]:  # a read may be sent many times
                found.append((Crowd.TOGETHER.value << 32 | other, entry))
                found.append((Crowd.TOGETHER.value << 32 | article[read], stamp | other))
    return np.array([key for key, _ in found]), np.array([entry for _, entry in found])


def _merge(known: Integers, new: Integers, length: int) -> Integers:
    """Merges entries by time, so that importing an old file doesn't flush today's reads."""
    entries = np.concatenate((known, new))
    if not _in_order(entries, len(known)):
        entries = entries[(entries >> 32).argsort(kind="stable")]
    return entries[-length:].copy()


@kernel()
def _in_order(entries: Integers, start: int) -> bool:
    for index in range(max(1, start), len(entries)):
        if entries[index] >> 32 < entries[index - 1] >> 32:
            return False
    return True
