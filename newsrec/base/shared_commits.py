"""Lets threads share commits: what arrives during one commit goes into the next, all together.

A lone thread waits for nobody, and no thread is started. The first of each group does its work.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from threading import Lock
from typing import Generic, TypeVar

Item = TypeVar("Item")
Committed = TypeVar("Committed")
Result = TypeVar("Result")


class SharedCommits(Generic[Item, Committed, Result]):
    """Runs `commit` for one group at a time, and then `finish` while the next group commits.

    `finish` returns a result for each of the group's items. If either fails, all of them do.
    """

    def __init__(
        self,
        commit: Callable[[list[Item]], Committed],
        finish: Callable[[Committed], Sequence[Result]],
    ) -> None:
        self._commit, self._finish = commit, finish
        self._joining, self._committing = Lock(), Lock()
        self._start_a_group()

    def submit(self, item: Item) -> Result:
        """Returns the item's result, once its group has been committed and finished."""
        with self._joining:
            items, results, place = self._items, self._results, len(self._items)
            items.append(item)
        if place == 0:
            try:
                results.set_result(self._finish(self._commit_in_turn(items)))
            except BaseException as error:  # a panic in Polars is no Exception
                results.set_exception(error)
        return results.result()[place]

    def _commit_in_turn(self, items: list[Item]) -> Committed:
        with self._committing:
            with self._joining:
                self._start_a_group()
            return self._commit(items)

    def _start_a_group(self) -> None:
        self._items: list[Item] = []
        self._results: Future[Sequence[Result]] = Future()
