"""Each article's nearest articles, kept up to date as they come and go."""

from collections.abc import Collection, Iterable

import numpy as np

from newsrec_core.arrays import Floats, Mask, Numbers, grown

NEIGHBOURS = 40


class Graph:
    """A nearest-neighbour graph, which gives each article a row and reuses those that fall free.

    A row's links are in no order, and a score of 0 is a free place.
    """

    def __init__(self) -> None:
        self.row_of: dict[int, int] = {}
        self.numbers: Numbers = np.zeros(0, np.int32)  # by row; 0 in a free one
        self._free_rows: list[int] = []
        self._links: Numbers = np.zeros((0, NEIGHBOURS), np.int32)
        self._scores: Floats = np.zeros((0, NEIGHBOURS), np.float32)

    def reserve(self, rows: int) -> None:
        self._links, self._scores = grown(self._links, rows), grown(self._scores, rows)
        self.numbers = grown(self.numbers, rows)

    def admit(self, number: int) -> int:
        """Gives an article a row, and returns it."""
        row = self._free_rows.pop() if self._free_rows else len(self.row_of)
        self.reserve(row + 1)
        self.row_of[number], self.numbers[row] = row, number
        return row

    def rows(self, numbers: Iterable[int]) -> Numbers:
        return np.array([self.row_of[number] for number in numbers], np.int32)

    def neighbours(self, number: int) -> dict[int, float]:
        """Returns the nearest articles, best first, with scores from 0 to 1."""
        row = self.row_of[number]
        scores = self._scores[row]
        order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
        nearest = self.numbers[self._links[row, order]]
        return dict(zip(nearest.tolist(), scores[order].tolist(), strict=True))

    def put(self, row: int, others: Numbers, scores: Floats) -> None:
        best = np.argsort(-scores, kind="stable")[:NEIGHBOURS]
        self._links[row, : len(best)] = others[best]
        self._scores[row, : len(best)] = scores[best]
        self._scores[row, len(best) :] = 0

    def offer(self, row: int, others: Numbers, scores: Floats) -> Numbers:
        """Links to `row` from the others that have it already or a worse link, and returns them."""
        held = self._scores[others]
        held[(self._links[others] == row) & (held > 0)] = -1
        takes = scores > held.min(axis=1)
        takers: Numbers = others[takes]
        places = held[takes].argmin(axis=1)
        self._links[takers, places], self._scores[takers, places] = row, scores[takes]
        return takers

    def with_neighbour(self, numbers: Iterable[int]) -> set[int]:
        """Returns the articles that have any of these as a neighbour."""
        rows = self.rows(self.row_of.keys() & numbers)
        return set(self.numbers[self._places_of(rows).any(axis=1)].tolist())

    def remove(self, leaving: Collection[int]) -> set[int]:
        """Frees these articles' rows. Returns the articles that lost a neighbour."""
        if not leaving:
            return set()
        places = self._places_of(rows := self.rows(leaving))
        changed = set(self.numbers[places.any(axis=1)].tolist())
        self._scores[places] = 0
        self._scores[rows] = self.numbers[rows] = 0
        self._free_rows += [self.row_of.pop(number) for number in sorted(leaving)]
        return changed.difference(leaving)

    def _places_of(self, rows: Numbers) -> Mask:
        wanted = np.zeros(len(self._links), np.bool_)
        wanted[rows] = True
        return wanted[self._links] & (self._scores > 0)
