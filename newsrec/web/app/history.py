"""A reader's history: what they have read, liked and saved."""

from dataclasses import dataclass
from functools import cached_property

from newsrec.base.config import policy
from newsrec.pages.portraits import whole_histories
from newsrec_core.arrays import Records
from newsrec_core.event import AFFIRMS, FAMILY, EventType
from newsrec_core.reader import Reader


@dataclass(frozen=True)
class History:
    acts: Records  # oldest first

    @classmethod
    def of(cls, reader: Reader) -> "History":
        """Returns the whole history, from the log if the reader's state may have been truncated."""
        if (reader.acts["type"] != EventType.IMPRESSION).sum() < policy().remembered_reads:
            return cls(reader.acts)
        [(_, acts)] = whole_histories([reader.id])
        return cls(acts)

    @cached_property
    def first_reads(self) -> dict[int, int]:
        """The time of the reader's first read of each article, keyed by its number."""
        reads = self.acts[self.acts["type"] == EventType.READ]
        return dict(reads[["article", "time"]][::-1].tolist())

    def in_effect(self, kind: EventType) -> dict[int, int]:
        """Returns when the reader last did `kind` to each article, latest first, unless undone."""
        acts = self.acts[FAMILY[self.acts["type"]] == kind]
        latest: dict[int, tuple[int, int]] = {}
        for article, act, time in acts[["article", "type", "time"]][::-1].tolist():
            latest.setdefault(article, (act, time))
        return {article: time for article, (act, time) in latest.items() if AFFIRMS[act]}
