"""What arrives during one commit shares the next."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from newsrec.base.shared_commits import SharedCommits
from tests.support.sharing import behind_a_commit


def test_those_who_wait_share_a_commit_and_get_their_own_results():
    groups = []

    def commit(items):
        groups.append(list(items))
        return items

    shared = SharedCommits(commit, lambda items: [item.upper() for item in items])
    calls = [lambda item=item: shared.submit(item) for item in "abc"]
    assert [each.result() for each in behind_a_commit(shared, calls)] == ["A", "B", "C"]
    assert shared.submit("d") == "D"
    assert groups == [["a", "b", "c"], ["d"]]


def test_a_failure_is_the_whole_groups_and_not_the_next_ones():
    shared = SharedCommits(lambda items: [6 // item for item in items], list)
    for call in behind_a_commit(shared, [lambda: shared.submit(2), lambda: shared.submit(0)]):
        with pytest.raises(ZeroDivisionError):
            call.result()
    assert shared.submit(3) == 2


def test_the_next_group_commits_while_one_is_finished():
    finishing, done = Event(), Event()

    def finish(items):
        if items == ["slow"]:
            finishing.set()
            assert done.wait(10)
        return items

    shared = SharedCommits(list, finish)
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(shared.submit, "slow")
        assert finishing.wait(10)
        assert (shared.submit("quick"), slow.done()) == ("quick", False)
        done.set()
        assert slow.result() == "slow"
