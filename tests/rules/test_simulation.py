import pytest

from benchmarks.must_know import Day


@pytest.mark.slow
def test_a_must_know_story_meets_its_reach_at_less_cost_than_a_pin():
    day = Day.of(seed=0, readers=300)
    ways = day.ways(0.8)
    free, pinned, paced = (
        day.under(ways[name], 0.8) for name in ("no rule", "a pin at 3", "must-know at 3")
    )
    assert free.reach < 0.8 <= paced.reach < pinned.reach
    assert free.clicks > paced.clicks > pinned.clicks
