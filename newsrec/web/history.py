"""What a reader has read, liked and saved."""

from dataclasses import dataclass
from functools import cached_property

from newsrec.config import policy
from newsrec.portraits import whole_histories
from newsrec_core.arrays import Records
from newsrec_core.event import AFFIRMS, FAMILY, EventType
from newsrec_core.reader import Reader


@dataclass(frozen=True)
class History:
    acts: Records  # oldest first

    @classmethod
    def of(cls, reader: Reader) -> "History":
        """From the reader's state, unless that may have been cut to length."""
        if (reader.acts["type"] != EventType.IMPRESSION).sum() < policy().remembered_reads:
            return cls(reader.acts)
        [(_, acts)] = whole_histories([reader.id])
        return cls(acts)

    @cached_property
    def first_reads(self) -> dict[int, int]:
        """By article, when they first read it."""
        reads = self.acts[self.acts["type"] == EventType.READ]
        return dict(reads[["article", "time"]][::-1].tolist())

    def standing(self, kind: EventType) -> dict[int, int]:
        """By article, when they last did this, unless they then undid it. The latest first."""
        acts = self.acts[FAMILY[self.acts["type"]] == kind]
        latest: dict[int, tuple[int, int]] = {}
        for article, act, time in acts[["article", "type", "time"]][::-1].tolist():
            latest.setdefault(article, (act, time))
        return {article: time for article, (act, time) in latest.items() if AFFIRMS[act]}
