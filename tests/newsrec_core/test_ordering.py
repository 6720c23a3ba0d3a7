import numpy as np
import pytest

from newsrec_core.ordering import highest_first


@pytest.mark.parametrize("count", [0, 1, 2, 125, 50_000])
def test_the_highest_value_comes_first_and_ties_go_by_number(count):
    draws = np.random.default_rng(count)
    values, ties = draws.integers(-20, 20, count) / 4, draws.permutation(count).astype(np.int32)
    assert highest_first(values, ties).tolist() == ties[np.lexsort((ties, -values))].tolist()
