"""How often a reader has seen each article and passed it over."""

from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import NO_NUMBERS, Floats, Numbers


class Sightings(NamedTuple):
    """A count for each set of copies that the reader has seen. It need not be a whole number."""

    copy_sets: Numbers = NO_NUMBERS  # ascending
    counts: Floats = np.zeros(0)

    def of(self, copy_sets: Numbers) -> Floats:
        if not len(self.copy_sets):
            return np.zeros(len(copy_sets))
        places = self.copy_sets.searchsorted(copy_sets).clip(max=len(self.copy_sets) - 1)
        return np.asarray(self.counts[places] * (self.copy_sets[places] == copy_sets))


NO_SIGHTINGS = Sightings()
