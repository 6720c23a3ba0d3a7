"""Keeps each reader's acts in order, once each, and within bounds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsrec_core.arrays import NO_NUMBERS, Integers, Numbers, Records
from newsrec_core.event import ACT, EventType

KEPT_IMPRESSIONS = 240  # about ten visits to a home page, which is what tiring goes by


def in_order(reader: Integers, *keys: Integers) -> Integers:
    """Returns what `np.lexsort((*keys, reader))` does, for keys under 2**53.

    Each pass sorts by reader first, which is quick where readers' acts are together already.
    """
    order = np.arange(len(reader))
    for key in keys:
        pairs = np.empty(len(order), np.complex128)  # these sort by their real part first
        pairs.real, pairs.imag = reader[order], key[order]
        order = order[pairs.argsort(kind="stable")]
    return order


@dataclass(frozen=True)
class Histories:
    """Many readers' acts in one array: by reader, then time, then place in the log."""

    acts: Records
    reader: Integers  # whose act each one is, counting from 0

    @classmethod
    def of(cls, acts: Records, reader: Integers) -> "Histories":
        """Returns the acts as sorted histories. One that is given twice is kept once."""
        order = in_order(reader, acts["sequence"], acts["time"])
        acts, reader = acts.take(order), reader[order]  # indexing copies records field by field
        distinct = np.diff(acts["sequence"], prepend=-1) != 0
        return cls(acts.compress(distinct), reader[distinct])

    @classmethod
    def joined(cls, known: Sequence[Records], acts: Records, reader: Integers) -> "Histories":
        """Returns each reader's `known` acts, together with new ones."""
        both = np.frombuffer(b"".join([history.tobytes() for history in (*known, acts)]), ACT)
        owners = np.repeat(np.arange(len(known)), [len(history) for history in known])
        return cls.of(both, np.concatenate((owners, reader)))

    def latest(self, count: int, sponsored: Numbers = NO_NUMBERS) -> "Histories":
        """Keeps each reader's latest `count` acts of each type, so no type crowds out another.

        Those on `sponsored` articles are counted apart, for the same reason.
        """
        kind = self.reader << 8 | self.acts["type"]
        if len(sponsored):
            kind = kind << 1 | np.isin(self.acts["article"], sponsored)
        order = kind.argsort(kind="stable")
        later = np.empty(len(kind), np.int64)
        later[order] = kind[order].searchsorted(kind[order], "right") - np.arange(len(kind)) - 1
        impression = self.acts["type"] == EventType.IMPRESSION.value
        kept = later < np.where(impression, KEPT_IMPRESSIONS, count)
        return Histories(self.acts.compress(kept), self.reader[kept])

    def split(self, readers: int) -> list[Records]:
        bounds = self.reader.searchsorted(np.arange(readers + 1)).tolist()
        return [self.acts[bounds[index] : bounds[index + 1]] for index in range(readers)]
