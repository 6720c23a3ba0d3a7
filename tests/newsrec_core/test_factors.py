import io

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from newsrec_core.arrays import numbers
from newsrec_core.counters import Counters
from newsrec_core.factors import PARTS, affinities
from newsrec_core.reader import Stage
from tests.ranking.scenes import signals


def two_camps(readers):
    """Even readers read among the articles 1 to 10, and odd ones among 11 to 20."""
    random = np.random.default_rng(0)
    return signals([random.permutation(10)[:4] + 1 + 10 * (n % 2) for n in range(readers)])


def counted(*batches):
    counters = Counters()
    counters.cover(30)
    for batch in batches:
        counters.add(batch)
    return counters


def assert_same(one, other):
    for name, array in one.to_arrays().items():
        if not name.startswith("list_"):
            np.testing.assert_array_equal(array, other.to_arrays()[name], name)
    recent_reads = [
        {k: t.entries.tolist() for k, t in c.recent_reads.by_key.items()} for c in (one, other)
    ]
    assert recent_reads[0] == recent_reads[1]


def affinity(counters, reads, articles):
    table = np.zeros((len(PARTS) + 2, len(articles)), np.float32)
    none = np.zeros(max(articles) + 1, np.int32), np.zeros(1, np.int64)
    setting = Stage.BACK.value, 0, 0
    affinities(counters.factors, numbers(articles), none, numbers(reads), setting, table)
    return table[-1]


def test_a_reader_is_drawn_to_what_their_own_camp_reads():
    counters = counted(two_camps(600))
    first, second = range(3, 11), range(13, 21)
    assert affinity(counters, [1, 2], first).min() > affinity(counters, [1, 2], second).max()
    assert affinity(counters, [11, 12], second).min() > affinity(counters, [11, 12], first).max()


def test_an_article_that_nobody_has_read_is_neither_helped_nor_harmed():
    assert affinity(counted(two_camps(100)), [1, 2], [25]).tolist() == [0]


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(st.integers(0, 200), max_size=5))
def test_counters_are_the_same_however_the_signals_were_split(cuts):
    whole = two_camps(50)
    assert_same(counted(*np.split(whole, sorted(cuts))), counted(whole))


def test_counters_go_on_from_a_checkpoint_as_if_they_had_never_stopped():
    earlier, later = np.split(two_camps(50), [120])
    file = io.BytesIO()
    np.savez(file, **counted(earlier).to_arrays())
    restored = Counters.from_arrays(np.load(io.BytesIO(file.getvalue())))
    restored.add(later)
    assert_same(restored, counted(earlier, later))
