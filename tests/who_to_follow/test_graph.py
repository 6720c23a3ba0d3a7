"""The night's arrays against brute force, in full and after changes."""

from collections import Counter
from itertools import permutations
from math import sqrt

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from newsrec.who_to_follow.graph import shortlists
from newsrec.who_to_follow.graph.triangles import Triangles

SIZE = 9
seeded = settings(derandomize=True, deadline=None, max_examples=100)


def graphs(size):
    """Each possible follow is a bit of one integer, which makes both sparse and dense graphs."""
    possible = list(permutations(range(1, size), 2))
    bits = st.integers(0, 2 ** len(possible) - 1)
    return bits.map(lambda n: {pair for place, pair in enumerate(possible) if n >> place & 1})


def keys(follows):
    return np.array([reader << 32 | other for reader, other in follows], np.int64)


def pairs(rows):
    return [(key >> 32, key & 0xFFFFFFFF) for key in rows.keys().tolist()]


def closing(follows):
    """For each A and C, how many Bs make A → B → C → A."""
    return Counter((a, c) for a, b in follows for x, c in follows if x == b and (c, a) in follows)


def counted(triangles):
    return +Counter(dict(zip(pairs(triangles.followers), triangles.counts.tolist(), strict=True)))


def best(scores, width):
    return sorted(scores, key=lambda number: (-scores[number], number))[:width]


def listed(table, number):
    return [each for each in table[number].tolist() if each]


def closers_of(triangles, width=SIZE):
    table = shortlists.closers(triangles, np.arange(triangles.following.size), width)
    return {number: listed(table, number) for number in range(len(table))}


@seeded
@given(graphs(SIZE))
def test_all_triangles_are_found(follows):
    triangles = Triangles.of(keys(follows), SIZE)
    assert counted(triangles) == closing(follows)
    assert triangles.total * 3 == closing(follows).total()


@seeded
@given(graphs(SIZE), st.lists(st.tuples(graphs(SIZE + 2), graphs(SIZE + 2)), max_size=3))
def test_merged_changes_give_what_a_full_run_would(follows, days):
    triangles = Triangles.of(keys(follows), SIZE)
    for begun, ended in days:
        before = closers_of(triangles)
        triangles, touched = triangles.changed(keys(begun), keys(ended))
        follows, after = follows - ended | begun, closers_of(triangles)
        assert {a for a in after if after[a] != before.get(a, [])} <= set(touched.tolist())
        assert pairs(triangles.following) == sorted(follows)
        assert pairs(triangles.followers) == sorted((other, reader) for reader, other in follows)
        assert counted(triangles) == closing(follows)


@seeded
@given(graphs(SIZE), st.integers(1, 4))
def test_shortlists_hold_the_best_two_hops_and_closers(follows, width):
    triangles = Triangles.of(keys(follows), SIZE)
    strength = {(a, b): 1 + (a * b) % 3 for a, b in sorted(follows)}
    weights = np.array(list(strength.values()), np.float32)
    two_hops = shortlists.two_hops(triangles.following, weights, width)
    closers, closed = closers_of(triangles, width), closing(follows)
    for a in range(SIZE):
        sums = Counter()
        for b, c in follows:
            if (a, b) in follows and c != a and (a, c) not in follows:
                sums[c] += strength[a, b]
        assert listed(two_hops, a) == best(sums, width)
        assert closers[a] == best({c: closed[a, c] for c in sums if closed[a, c]}, width)


@seeded
@given(graphs(SIZE))
def test_similar_accounts_share_at_least_two_followers_and_come_by_cosine(follows):
    triangles = Triangles.of(keys(follows), SIZE)
    table = shortlists.similar(triangles.following, triangles.followers, SIZE)
    fans = {n: {reader for reader, other in follows if other == n} for n in range(SIZE)}
    for one in fans:
        found = listed(table, one)
        assert set(found) == {n for n in fans if n != one and len(fans[n] & fans[one]) >= 2}
        cosines = [round(len(fans[n] & fans[one]) / sqrt(len(fans[n])), 5) for n in found]
        assert cosines == sorted(cosines, reverse=True)
