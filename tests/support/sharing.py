"""Has calls share one commit, as they do when they arrive during another."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.processes import eventually


def behind_a_commit(shared, calls):
    """Returns the calls' futures, once they have all joined one group in order and ended."""
    futures = []
    with ThreadPoolExecutor(len(calls)) as threads, shared._committing:
        for call in calls:
            futures.append(threads.submit(call))
            eventually(lambda: len(shared._items) == len(futures))
    return futures
