"""A test's running totals, and the evidence that they amount to.

Each reader counts once, at the place and position where they first met the headline.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from newsrec.headlines.estimates import Evidence
from newsrec.models import HeadlineReader
from newsrec_core.arrays import Floats
from newsrec_core.click_value import BOUNCE_SECONDS

TIMED_OF_READS = 0.1  # with fewer dwell times than this, a place is taken not to report them
BOUNCES_OF_TIMED = 0.05  # and with fewer bounces among them, not to report those
_ASSUMED_LASTING = 5  # reads of each variant, so that a few bounces don't condemn it


class Totals(NamedTuple):
    """Numbers of readers by crowd weight, as arrays of one length."""

    served: Floats
    seen: Floats  # by an impression or a read
    passed_over: Floats  # seen and not read
    reads: Floats
    timed: Floats  # reads with a dwell time
    lasting: Floats


class Tallies:
    """The `Totals` for each variant, place, band of positions and period."""

    def __init__(self, stored: Iterable[Sequence[Any]] = ()) -> None:
        self._cells: dict[tuple[Any, ...], Floats] = defaultdict(_nothing)
        self._cells.update({tuple(row[:4]): np.array(row[4:], float) for row in stored})

    def stored(self) -> list[list[Any]]:
        rounded = ((cell, sums.round(6)) for cell, sums in self._cells.items())
        return [[*cell, *sums.tolist()] for cell, sums in rounded if sums.any()]

    def places(self) -> set[str]:
        return {place for _, place, _, _ in self._cells}

    def add(self, reader: HeadlineReader, sign: int = 1) -> None:
        seen, read, seconds = max(reader.seen, reader.read), reader.read, reader.dwell_seconds
        timed, lasting = read * (seconds > 0), read * (seconds >= BOUNCE_SECONDS)
        sums = np.array([1, seen, seen * (not read), read, timed, lasting])
        self._cells[reader.variant, reader.place, reader.band, reader.period] += sign * sums

    def totals(self) -> Totals:
        return Totals(*np.reshape(list(self._cells.values()), (-1, len(Totals._fields))).T.clip(0))

    def evidence(self) -> Evidence:
        """Returns showings and lasting reads, by the best that each place reports.

        Without impressions, whatever was served was shown. A read with no dwell time lasts as often
        as that variant's others do, unless its place times only the reads that last.
        """
        number_of = {place: number for number, place in enumerate(sorted(self.places()))}
        cells = [(variant, number_of[place], *rest) for variant, place, *rest in self._cells]
        variant, place, band, period = np.array(cells, np.int64).reshape(-1, 4).T
        totals = self.totals()
        there = Totals(*(np.bincount(place, each).astype(float)[place] for each in totals))
        has_impressions = there.passed_over >= there.reads.clip(1e-6)
        has_bounces = there.timed - there.lasting >= BOUNCES_OF_TIMED * there.timed
        hides_bounces = (there.timed >= TIMED_OF_READS * there.reads) & ~has_bounces
        unknown = (totals.reads - totals.timed) * ~hides_bounces
        lasted, judged = (
            np.bincount(variant, each)[variant] + _ASSUMED_LASTING
            for each in (totals.lasting, totals.reads - unknown)
        )
        showings = np.where(has_impressions, totals.seen, totals.served)
        reads = totals.lasting + unknown * lasted / judged
        return Evidence(variant, place, band, period, showings, reads)


def _nothing() -> Floats:
    return np.zeros(len(Totals._fields))
