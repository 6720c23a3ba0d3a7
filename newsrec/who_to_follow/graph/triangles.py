"""Counts closed triangles, A → B → C → A, in the whole graph or after a change to it.

Each follow C → A keeps a count of the Bs that close it. An account with very many followers costs
no more than their number, since only the lists of whom an account follows are ever multiplied.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from newsrec.who_to_follow.graph.rows import ITEM, Adjacency, mirrored, place, row
from newsrec_core.arrays import Integers, Mask
from newsrec_core.kernel import kernel

Counts = NDArray[np.uint16]  # no more than the follows that a reader may have


@dataclass(frozen=True)
class Triangles:
    following: Adjacency
    followers: Adjacency
    counts: Counts  # for each item of `followers`

    @classmethod
    def of(cls, follows: Integers, size: int = 0) -> "Triangles":
        """Counts the triangles among these follows' keys, in a graph of at least `size` rows."""
        size = max(size, _rows_needed(follows))
        following, followers = Adjacency.of(follows, size), Adjacency.of(mirrored(follows), size)
        return cls(following, followers, _count_all(following, followers))

    @property
    def total(self) -> int:
        return int(self.counts.sum(dtype=np.int64)) // 3

    def changed(self, begun: Integers, ended: Integers) -> tuple["Triangles", Integers]:
        """Returns the graph after these follows begin and end, and the readers touched, ascending.

        It recounts only the triangles through those follows. A follow that is in both stands. A
        reader is touched if their own follows or triangles are.
        """
        size = _rows_needed(np.concatenate((begun, ended)))
        following, followers = self.following.grown(size), self.followers.grown(size)
        added, removed = _distinct(begun), _distinct(ended)
        removed = np.setdiff1d(removed, added, assume_unique=True)
        added, removed = added[~following.has(added)], removed[following.has(removed)]

        counts, touched = self.counts.copy(), np.zeros(following.size, np.bool_)
        _count_through(following, followers, removed, counts, -1, touched)
        gained, lost = np.sort(mirrored(added)), np.sort(mirrored(removed))
        counts = followers.along(counts, gained, lost, np.zeros(len(added), np.uint16))
        following, followers = following.changed(added, removed), followers.changed(gained, lost)
        _count_through(following, followers, added, counts, 1, touched)
        return Triangles(following, followers, counts), np.flatnonzero(touched)


def _distinct(keys: Integers) -> Integers:
    """Returns what `np.unique` would, without the hashing that it does before it sorts."""
    keys = np.sort(keys)
    return keys.compress(np.diff(keys, prepend=-1) > 0)


def _rows_needed(follows: Integers) -> int:
    return 1 + int(max(follows.max(initial=0) >> 32, follows.astype(np.int32).max(initial=0)))


@kernel()
def _count_all(following: Adjacency, followers: Adjacency) -> Counts:
    counts = np.zeros(len(followers.items), np.uint16)
    closing = np.zeros(len(following.starts), np.int32)  # by C: the place of C → A, plus one
    for a in range(len(following.starts) - 1):
        for at in range(followers.starts[a], followers.starts[a + 1]):
            closing[followers.items[at]] = at + 1
        for b in row(following, a):
            for c in row(following, b):
                if closing[c]:
                    counts[closing[c] - 1] += 1
        for c in row(followers, a):
            closing[c] = 0
    return counts


@kernel()
def _count_through(
    following: Adjacency,
    followers: Adjacency,
    follows: Integers,
    counts: Counts,
    step: int,
    touched: Mask,
) -> None:
    """Adds `step` for each triangle with any of these follows, at the first of them that it has."""
    done = np.zeros(len(counts), np.bool_)
    for key in follows:
        a, b = key >> 32, key & ITEM
        ab, _ = place(followers, b, a)
        for c in row(following, b):
            ca, closes = place(followers, a, c)
            if closes:
                bc, _ = place(followers, c, b)
                if not (done[bc] or done[ca]):
                    counts[ab] += step
                    counts[bc] += step
                    counts[ca] += step
                    touched[b] = touched[c] = True
        done[ab] = touched[a] = True
