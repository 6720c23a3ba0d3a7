import numpy as np

from exposure.history import in_order


def test_sorting_by_reader_first_gives_the_order_of_one_sort_by_all_keys():
    chance = np.random.default_rng(0)
    times = [-30_610_224_000_000, -1, 0, 253_402_300_799_998, 253_402_300_799_999]
    for size in (0, 1, 2, 500):
        reader, ties = chance.integers(0, 9, size), chance.integers(0, 3, size) + 2**52
        time = chance.choice(times, size)
        assert in_order(reader, ties, time).tolist() == np.lexsort((ties, time, reader)).tolist()
