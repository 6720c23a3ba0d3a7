import numpy as np
import pytest

from benchmarks.headlines import replay, roll_out
from newsrec.headlines.decisions import decide
from newsrec.headlines.estimates import Evidence
from newsrec.headlines.figures import SURE, gain_of


def decided(showings, reads):
    zeros = np.zeros(len(reads), np.int64)
    counts = np.array([showings, reads], float)
    return decide(Evidence(np.arange(len(reads)), zeros, zeros, zeros, *counts), len(reads))


def test_shares_are_even_until_something_is_read():
    assert decided([900, 10, 0], [0, 0, 0]).shares == pytest.approx([1 / 3] * 3)


def test_a_variant_that_has_had_no_chance_gets_one():
    assert decided([5000, 5000, 0], [250, 200, 0]).shares[2] > 0.3


def test_a_few_reads_settle_nothing():
    assert not decided([100, 100], [60, 0]).is_settled


def test_a_plain_difference_settles_soon_and_surely():
    random = np.random.default_rng(0)
    for _ in range(10):
        _, counted, last = replay(np.array([0.05, 0.2, 0.08]), 50_000, random)
        assert (last.leader, last.is_settled) == (1, True)
        assert counted.showings.sum() <= 3000
        assert gain_of(last.draws, 1, 0)["chance"] >= SURE


def test_the_luckiest_of_eight_equal_variants_is_not_said_to_have_gained():
    random, gains = np.random.default_rng(0), []
    for _ in range(50):
        decision = decided([1000] * 8, random.binomial(1000, 0.05, 8))
        gains.append(gain_of(decision.draws, decision.leader, (decision.leader + 1) % 8))
    assert np.mean([gain["estimate"] for gain in gains]) < 0.1  # the raw counts suggest 0.25
    assert sum(gain["chance"] >= SURE for gain in gains) <= 2


def test_fewer_reads_are_lost_than_by_testing_a_tenth_and_rolling_out():
    random, ours, theirs = np.random.default_rng(0), 0, 0
    for rates in 0.03 * np.exp(0.35 * random.standard_normal((40, 5))):
        ours += (rates.max() - rates) @ replay(rates, 20_000, random).shown
        theirs += (rates.max() - rates) @ roll_out(rates, 20_000, random)
    assert ours < 0.75 * theirs
