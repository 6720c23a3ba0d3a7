"""Each row's nearest rows, kept up to date as rows come and go."""

import numpy as np

from newsrec.text.arrays import Floats, Ints, Mask, grown

NEIGHBOURS = 40


class Graph:
    """A nearest-neighbour graph. A row's links are in no order; a score of 0 is a free place."""

    def __init__(self) -> None:
        self._links: Ints = np.zeros((0, NEIGHBOURS), np.int32)
        self._scores: Floats = np.zeros((0, NEIGHBOURS), np.float32)

    def reserve(self, rows: int) -> None:
        self._links, self._scores = grown(self._links, rows), grown(self._scores, rows)

    def get(self, row: int) -> tuple[Ints, Floats]:
        """Returns the row's links and their scores, best first."""
        scores = self._scores[row]
        order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
        return self._links[row, order], scores[order]

    def put(self, row: int, others: Ints, scores: Floats) -> None:
        best = np.argsort(-scores, kind="stable")[:NEIGHBOURS]
        self._links[row, : len(best)] = others[best]
        self._scores[row, : len(best)] = scores[best]
        self._scores[row, len(best) :] = 0

    def offer(self, row: int, others: Ints, scores: Floats) -> Ints:
        """Links to `row` from the others that have it already or a worse link, and returns them."""
        held = self._scores[others]
        held[(self._links[others] == row) & (held > 0)] = -1
        takes = scores > held.min(axis=1)
        takers: Ints = others[takes]
        places = held[takes].argmin(axis=1)
        self._links[takers, places], self._scores[takers, places] = row, scores[takes]
        return takers

    def linking_to(self, rows: Ints) -> Ints:
        return np.flatnonzero(self._places_of(rows).any(axis=1)).astype(np.int32)

    def remove(self, rows: Ints) -> None:
        self._scores[self._places_of(rows)] = 0
        self._scores[rows] = 0

    def _places_of(self, rows: Ints) -> Mask:
        wanted = np.zeros(len(self._links), np.bool_)
        wanted[rows] = True
        return wanted[self._links] & (self._scores > 0)
