"""A reader's history: what they have read, liked and saved.

Their state has only their latest acts of each type. The log is asked for any before those.
"""

from dataclasses import dataclass

import numpy as np
from django.utils.functional import cached_property

from newsrec.base.config import policy
from newsrec.pages.portraits import whole_histories
from newsrec.storage import deadlines
from newsrec.storage.reader_cache import ReaderCache
from newsrec_core.arrays import Records
from newsrec_core.event import ACT, AFFIRMS, FAMILY, EventType
from newsrec_core.reader import Reader


@dataclass(frozen=True)
class History:
    reader: Reader

    @property
    def acts(self) -> Records:
        """All their acts, oldest first."""
        return self._whole if self._cut_short else self.reader.acts

    @cached_property
    def reads(self) -> Records:
        """Their reads, oldest first. It has the first of each article, if not every later one."""
        if EventType.READ not in self._cut_short:
            return self._latest_reads
        since = self._latest_reads["time"][0]
        packed = ReaderCache(self.reader.id).get(
            "first reads",
            self._packed_first_reads,
            is_current=lambda kept: bool(np.frombuffer(kept, ACT)["time"][-1:] >= since),
        )
        return np.concatenate((np.frombuffer(packed, ACT), self._latest_reads))

    @property
    def last_read(self) -> tuple[int, int]:
        """The article that they read last and the time of that, or zeros."""
        reads = self._latest_reads
        return (reads["article"].item(-1), reads["time"].item(-1)) if len(reads) else (0, 0)

    def in_effect(self, kind: EventType) -> dict[int, int]:
        """Returns when the reader last did `kind` to each article, latest first, unless undone."""
        acts = self._whole if kind in self._cut_short else self.reader.acts
        acts = acts[FAMILY[acts["type"]] == kind]
        latest: dict[int, tuple[int, int]] = {}
        for article, act, time in acts[["article", "type", "time"]][::-1].tolist():
            latest.setdefault(article, (act, time))
        return {article: time for article, (act, time) in latest.items() if AFFIRMS[act]}

    @cached_property
    def _latest_reads(self) -> Records:
        return _reads_in(self.reader.acts)

    @cached_property
    def _cut_short(self) -> set[int]:
        """The families of acts of which the state may lack some, other than impressions."""
        most = policy().remembered_reads
        if len(self.reader.acts) < most:
            return set()
        full = np.flatnonzero(np.bincount(self.reader.acts["type"]) >= most)
        return set(FAMILY[full].tolist()) - {EventType.IMPRESSION}

    @cached_property
    def _whole(self) -> Records:
        [(_, acts)] = deadlines.sql(list, whole_histories([self.reader.id]))
        return acts

    def _packed_first_reads(self) -> bytes:
        """Returns each article's first read, and the last of all, which says how far they go."""
        reads = _reads_in(self._whole)
        _, firsts = np.unique(reads["article"], return_index=True)
        return reads[np.sort(firsts)].tobytes() + reads[-1:].tobytes()


def _reads_in(acts: Records) -> Records:
    return acts.compress(acts["type"] == EventType.READ.value)
