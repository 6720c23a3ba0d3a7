"""Computes each account's best few accounts, as tables with a row an account, padded with zeros."""

import numpy as np

from newsrec.who_to_follow.graph.rows import ITEM, Adjacency, place, row
from newsrec.who_to_follow.graph.triangles import Counts, Triangles
from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.kernel import kernel

SAMPLED_FOLLOWERS = 100  # of an account; they stand for all of them
FEWEST_SHARED_FOLLOWERS = 2


def two_hops(following: Adjacency, strengths: Floats, width: int) -> Numbers:
    """Ranks the accounts that each reader's friends follow, by the sum of those friends' ties."""
    even = np.ones(following.size, np.float32)
    return _reached(following, strengths, following, even, following, True, 0, width)


def closers(triangles: Triangles, readers: Integers, width: int) -> Numbers:
    """Ranks the followers that each reader doesn't follow back, by the triangles they close."""
    return _closers(triangles.following, triangles.followers, triangles.counts, readers, width)


def similar(following: Adjacency, followers: Adjacency, width: int) -> Numbers:
    """Ranks the accounts most like each account, by the cosine of their sets of followers."""
    lengths = followers.lengths()
    strides = np.repeat(-(-lengths // SAMPLED_FOLLOWERS), lengths)
    sample = Adjacency.of(followers.keys()[np.arange(len(strides)) % strides == 0], followers.size)
    scales = (1 / np.sqrt(lengths.clip(1))).astype(np.float32)
    return _counted(sample, following, scales, True, FEWEST_SHARED_FOLLOWERS, width)


def most_followed(members: Adjacency, following: Adjacency, width: int) -> Numbers:
    """Ranks the accounts that each group's members follow, by how many of them do."""
    return _counted(members, following, np.ones(following.size, np.float32), False, 0, width)


@kernel()
def shared(rows: Adjacency, pairs: Integers) -> Integers:
    """Returns how many items each pair of rows has in common."""
    counts = np.zeros(len(pairs), np.int64)
    for index, key in enumerate(pairs):
        for item in row(rows, key >> 32):
            counts[index] += place(rows, key & ITEM, item)[1]
    return counts


def _counted(
    first: Adjacency, second: Adjacency, scales: Floats, but_itself: bool, least: int, width: int
) -> Numbers:
    ones, nobody = (
        np.ones(len(first.items), np.float32),
        Adjacency.of(np.zeros(0, np.int64), first.size),
    )
    return _reached(first, ones, second, scales, nobody, but_itself, least, width)


@kernel()
def _reached(
    first: Adjacency,
    weights: Floats,
    second: Adjacency,
    scales: Floats,
    skipped: Adjacency,
    but_itself: bool,
    least: int,
    width: int,
) -> Numbers:
    """Ranks what each row reaches in two steps, by the first steps' weights, summed and scaled."""
    table = np.zeros((len(first.starts) - 1, width), np.int32)
    sums, seen = np.zeros(len(scales), np.float32), np.empty(len(scales), np.int32)
    scores = np.empty(width, np.float32)
    for number in range(len(table)):
        count = 0
        for at in range(first.starts[number], first.starts[number + 1]):
            for end in row(second, first.items[at]):
                if not sums[end]:
                    seen[count] = end
                    count += 1
                sums[end] += weights[at]
        for end in row(skipped, number):
            sums[end] = 0
        if but_itself:
            sums[number] = 0
        best = table[number]
        scores[:] = 0
        for end in seen[:count]:
            if sums[end] and sums[end] >= least:
                _insert(best, scores, end, sums[end] * scales[end])
            sums[end] = 0
    return table


@kernel()
def _closers(
    following: Adjacency, followers: Adjacency, counts: Counts, readers: Integers, width: int
) -> Numbers:
    table = np.zeros((len(readers), width), np.int32)
    scores = np.empty(width, np.float32)
    for index, a in enumerate(readers):
        best, own, end = table[index], following.starts[a], following.starts[a + 1]
        scores[:] = 0
        for at in range(followers.starts[a], followers.starts[a + 1]):
            if counts[at] > scores[-1]:
                c = followers.items[at]
                while own < end and following.items[own] < c:
                    own += 1
                if own == end or following.items[own] != c:
                    _insert(best, scores, c, counts[at])
    return table


@kernel(inline="always")
def _insert(best: Numbers, scores: Floats, account: int, score: float) -> None:
    """Inserts an account among the best, highest score first. Ties go to the lower number."""
    at = len(best)
    while at and (score > scores[at - 1] or (score == scores[at - 1] and account < best[at - 1])):
        at -= 1
        if at + 1 < len(best):
            best[at + 1], scores[at + 1] = best[at], scores[at]
    if at < len(best):
        best[at], scores[at] = account, score
