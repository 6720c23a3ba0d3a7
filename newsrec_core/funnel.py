"""Counts the subscription funnel: what readers who don't pay open, and what they do next."""

from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Integers, Records, padded
from newsrec_core.engagement import LEVELS
from newsrec_core.event import EventType
from newsrec_core.kernel import kernel
from newsrec_core.time import DAY, HOUR

HALF_LIFE = 60 * DAY  # of the counts by level, so that a new price or offer is learnt
RETURN_HALF_LIFE = 2 * DAY  # of the hope that a reader who has opened nothing since will be back
SUBSCRIBED = LEVELS  # among the places that a reader may move to
SOLD = 2  # an article's column, after its free and its locked openings


class Funnel(NamedTuple):
    openings: Floats  # [level, locked]
    moves: Floats  # [level, locked, the next opening's level or SUBSCRIBED]
    unfollowed: Floats  # [level, locked]: openings that nothing has followed, fading quickly
    faded_until: Integers  # one time, at which those three stand
    sales: Floats  # [article, locked or SOLD]: its openings, and the subscriptions credited to it

    @classmethod
    def empty(cls) -> "Funnel":
        cells, moves = np.zeros((LEVELS, 2)), np.zeros((LEVELS, 2, LEVELS + 1))
        return cls(cells, moves, cells.copy(), np.zeros(1, np.int64), np.zeros((1, SOLD + 1)))

    def with_rows(self, rows: int) -> "Funnel":
        return self._replace(sales=padded(self.sales, rows))

    def add(self, signals: Records) -> None:
        _add(self, signals)


@kernel(nogil=True)
def _add(funnel: Funnel, signals: Records) -> None:
    for signal in signals:
        step, weight = signal["step"], signal["weight"]
        if not step["counts"]:
            continue
        if signal["time"] >= funnel.faded_until[0] + HOUR:
            _fade(funnel, signal["time"])
        level, side = np.int64(step["level"]), np.int64(signal["locked"])
        # What follows an opening has that opening's weight and age, or the two wouldn't add up.
        followed = step["last_weight"]
        if signal["family"] == EventType.SUBSCRIBE.value:
            level, side, followed = np.int64(SUBSCRIBED), np.int64(SOLD), min(followed, weight)
        else:
            age = funnel.faded_until[0] - signal["time"]
            funnel.openings[level, side] += weight * np.exp2(-age / HALF_LIFE)
            funnel.unfollowed[level, side] += weight * np.exp2(-age / RETURN_HALF_LIFE)
        funnel.sales[signal["article"], side] += weight
        age = funnel.faded_until[0] - step["last_time"]
        last, side = step["last_level"], np.int64(step["last_locked"])
        funnel.moves[last, side, level] += followed * np.exp2(-age / HALF_LIFE)
        funnel.unfollowed[last, side] -= followed * np.exp2(-age / RETURN_HALF_LIFE)


@kernel()
def _fade(funnel: Funnel, time: int) -> None:
    passed, funnel.faded_until[0] = time - funnel.faded_until[0], time
    left, hope_left = np.exp2(-passed / HALF_LIFE), np.exp2(-passed / RETURN_HALF_LIFE)
    for level in range(LEVELS):
        for side in range(2):
            funnel.openings[level, side] *= left
            funnel.unfollowed[level, side] *= hope_left
            for place in range(LEVELS + 1):
                funnel.moves[level, side, place] *= left
