"""Goes through a dataset in batches, which two processes share if there is enough work.

A timeline stands the same at a moment however it got there. So each process skips the other's
batches, and the results don't depend on which had which.
"""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

from newsrec.base import second_core
from newsrec.engine import recommend
from newsrec.training.replay.dataset import Dataset
from newsrec.training.replay.timeline import Timeline
from newsrec_core.policy import Policy
from newsrec_core.snapshot import Snapshot

Batch = TypeVar("Batch")
Result = TypeVar("Result")

BATCH = 100  # pages, which take far longer to make than to hand over
FEWEST_TO_SHARE = 10_000  # events; fewer are done before a second process would pay for its start
MOST_TO_SHARE = 3_000_000  # events, whose copy in the second process takes over a gigabyte
_AHEAD = 3  # batches that the second process is given at once, so that it never waits for one


class Replayer:
    def __init__(self, dataset: Dataset, policy: Policy, second: Executor | None = None) -> None:
        self.dataset, self.policy, self._second = dataset, policy, second
        self._timelines: dict[object, Timeline] = defaultdict(lambda: Timeline(dataset, policy))

    @property
    def cores(self) -> int:
        return 2 if self._second else 1

    def map(
        self, step: Callable[[Timeline, Batch], list[Result]], batches: Iterable[Batch]
    ) -> Iterator[Result]:
        """Yields what the step makes of each batch, in order.

        Each step keeps a timeline from call to call, so its batches must go forward in time.
        """
        pending: deque[Future[list[Result]]] = deque()
        for batch in batches:
            if self._second and sum(not each.done() for each in pending) < _AHEAD:
                pending.append(self._second.submit(_run_in_second, step, batch))
            else:
                pending.append(Future())
                pending[-1].set_result(self.run(step, batch))
            while pending and pending[0].done():
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()

    def run(self, step: Callable[[Timeline, Batch], Result], batch: Batch) -> Result:
        return step(self._timelines[step], batch)


@contextmanager
def on_two_cores(dataset: Dataset, policy: Policy) -> Iterator[Replayer]:
    """Yields a replayer that has a second process, if the work and the machine call for one."""
    if not FEWEST_TO_SHARE <= len(dataset.times) <= MOST_TO_SHARE or os.cpu_count() == 1:
        yield Replayer(dataset, policy)
        return
    with second_core.process() as second:
        second.submit(_start_second, dataset, policy)
        yield Replayer(dataset, policy, second)


_in_second: Replayer


def _start_second(dataset: Dataset, policy: Policy) -> None:
    global _in_second
    _in_second = Replayer(dataset, policy)
    # On a first run, this compiles the engine while the first process compiles the counters.
    query = Timeline(dataset, policy).query_at(len(dataset.times) - 1, int(dataset.times[-1]))
    with second_core.interruptible():
        recommend(query, Snapshot(dataset.catalogue), policy)


def _run_in_second(step: Callable[[Timeline, Any], Result], batch: object) -> Result:
    with second_core.interruptible():
        return _in_second.run(step, batch)
