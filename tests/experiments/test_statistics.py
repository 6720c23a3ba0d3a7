import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import experiments as worlds
from newsrec.experiments import statistics
from newsrec.policy import slots

CLICK_RATE = worlds.METRICS["click_rate"].weights(0)


@pytest.mark.slow
def test_an_a_a_test_that_is_looked_at_daily_seldom_finds_a_winner():
    assert worlds.ever_sure(60) <= 0.05


@pytest.mark.slow
def test_a_planted_lift_is_held_and_found_and_the_past_narrows_its_interval():
    held, found, width = worlds.planted(20, 0.4, with_past=True)
    assert held >= 0.95
    assert found >= 0.8
    assert width < 0.8 * worlds.planted(20, 0.4, with_past=False)[2]


def test_30_against_45_percent_is_found_with_one_page_each():
    assert all(worlds.one_page_each(seed).low > 0 for seed in range(20))


def test_the_receiver_side_recovers_what_the_reader_side_misses():
    truth, readers, receivers = worlds.both_sides(0)
    assert not worlds.is_sure(readers)
    assert not worlds.covers(readers, truth)
    assert receivers.low > 0
    assert worlds.covers(receivers, truth)


def test_the_delta_methods_variance_is_that_of_resampled_readers():
    random = np.random.default_rng(0)
    served = 10 * random.geometric(0.2, 2000)
    clicks = random.binomial(served, random.beta(1, 9, 2000))
    moments = worlds.moments(served=served, clicks=clicks)
    found = statistics.estimate(moments, moments, *CLICK_RATE, adjust=False)
    drawn = random.integers(2000, size=(1000, 2000))
    assert found.value == pytest.approx(clicks.sum() / served.sum())
    resampled = clicks[drawn].sum(axis=1) / served[drawn].sum(axis=1)
    assert found.variance == pytest.approx(resampled.var(), rel=0.15)


@pytest.mark.parametrize(("dislikes", "is_sure"), [(3, False), (80, True)])
def test_a_rise_from_nothing_is_sure_only_if_it_is_large(dislikes, is_sure):
    arm = np.repeat([0, 1], 200)
    [found] = worlds.compared(arm, "dislikes", dislikes=np.arange(400) >= 400 - dislikes)
    assert (found.lift, found.high, found.low > 0.25) == (None, None, is_sure)


def test_a_mismatch_is_told_from_luck():
    drawn = np.random.default_rng(0).random((100, 20_000)) < 0.1
    growing = [
        (n - each[:n].sum(), each[:n].sum()) for each in drawn for n in range(0, 20_000, 999)
    ]
    assert not any(statistics.is_mismatched(counts, [0.9, 0.1]) for counts in growing)
    assert statistics.is_mismatched([5000, 4500], [0.5, 0.5])


SHARES = st.lists(st.integers(1, 50), min_size=3, max_size=3)


@pytest.mark.slow
@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(SHARES, min_size=2, max_size=4))
def test_every_slot_has_one_arm_and_an_arm_that_grows_loses_none(rounds):
    runs = {}
    for weights in rounds:
        before = {name: set(slots.expand(each)) for name, each in runs.items()}
        runs = slots.allocate(
            {n: w / sum(weights) for n, w in zip("abc", weights, strict=True)}, runs
        )
        after = {name: slots.expand(each) for name, each in runs.items()}
        assert sorted(slot for each in after.values() for slot in each) == [*range(slots.SLOTS)]
        for name, held in before.items():
            assert held <= set(after[name]) or held > set(after[name])
