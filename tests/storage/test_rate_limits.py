from concurrent.futures import ThreadPoolExecutor

import pytest

from newsrec.storage import rate_limits, redis
from newsrec_core.time import HOUR, MINUTE

pytestmark = pytest.mark.usefixtures("site")


def test_a_refused_request_counts_against_no_limit():
    def is_refused(visitor):
        return bool(rate_limits.count("key-1", {"all": 3, visitor: 2}, MINUTE))

    assert [is_refused("ann") for _ in range(4)] == [False, False, True, True]
    assert [is_refused("bob") for _ in range(2)] == [False, True]


def test_later_requests_do_not_lengthen_the_window():
    rate_limits.count("slot", {"ann": 2}, HOUR)
    redis.client().pexpire(redis.key("slot", "ann"), MINUTE)  # as 59 minutes would
    assert rate_limits.count("slot", {"ann": 2}, HOUR) == 0
    assert 0 < rate_limits.count("slot", {"ann": 2}, HOUR) <= MINUTE


def test_overlapping_requests_cannot_pass_the_limit():
    with ThreadPoolExecutor(8) as pool:
        waits = list(pool.map(lambda _: rate_limits.count("slot", {"ann": 5}, HOUR), range(40)))
    assert waits.count(0) == 5


def test_an_attempt_that_is_taken_back_leaves_no_key():
    rate_limits.count("slot", {"ann": 1}, HOUR)
    for _ in range(2):  # the second finds none, as if the window had ended meanwhile
        rate_limits.take_back("slot", "ann")
        assert not redis.client().exists(redis.key("slot", "ann"))
