"""Runs plain blocking code on the event loop, each request in a greenlet.

Overlapping pages then share their round trips to Redis, and no thread has to wake and compete for
the interpreter lock. A lone page waits for nobody. docs/performance.md gives the measured gain.

Code in such a greenlet may wait only through this module, and Django refuses SQL there.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from concurrent import futures
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar

from greenlet import getcurrent, greenlet

Request = TypeVar("Request")
Result = TypeVar("Result")

_EXTRA_TURNS = 2  # of the loop before a batch is sent, so that pages just arrived can join


class _Done(NamedTuple):
    result: Any


class _Worker(greenlet):
    """A greenlet that takes one task after another, as a new one must map memory for its stack."""

    def run(self, task: Callable[[], object]) -> None:
        while True:
            task = _to_the_loop(_Done(task()))


class GreenletRunner:
    """Runs tasks in greenlets, on one event loop."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []

    async def run(self, task: Callable[[], Result]) -> Result:
        worker = self._idle.pop() if self._idle else _Worker()
        step = worker.switch(task)
        while not isinstance(step, _Done):
            try:
                answer = await step
            except BaseException as error:
                step = worker.throw(type(error), error, error.__traceback__)
            else:
                step = worker.switch(answer)
        self._idle.append(worker)
        result: Result = step.result
        return result


class Batch(Generic[Request]):
    """Gathers the requests of all the greenlets until none can go on, and sends them together.

    `ask_all` holds up the loop, so it must be prompt. An answer that is an error is raised, and if
    `ask_all` fails, its error is every answer.
    """

    def __init__(self, ask_all: Callable[[Sequence[Request]], Sequence[Any]]) -> None:
        self._ask_all = ask_all
        self._waiting: list[tuple[Request, asyncio.Future[Any]]] = []

    def ask(self, request: Request) -> Any:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._send)
        self._waiting.append((request, future := loop.create_future()))
        if isinstance(answer := wait(future), Exception):
            raise answer
        return answer

    def _send(self, turns: int = 0) -> None:
        if turns < _EXTRA_TURNS:
            asyncio.get_running_loop().call_soon(self._send, turns + 1)
            return
        waiting, self._waiting = self._waiting, []
        try:
            answers = self._ask_all([request for request, _ in waiting])
        except Exception as error:
            answers = [error] * len(waiting)
        for (_, future), answer in zip(waiting, answers, strict=True):
            if not future.cancelled():
                future.set_result(answer)


def in_greenlet() -> bool:
    """Returns whether a `GreenletRunner` is running the caller."""
    return type(getcurrent()) is _Worker


def wait(awaitable: Awaitable[Result]) -> Result:
    """Does what `await` does, for a caller in a greenlet."""
    result: Result = _to_the_loop(awaitable)
    return result


def finishes_within(work: Future[Any], seconds: float | None) -> bool:
    """Waits for another thread's work, in a greenlet or not, and returns whether it finished."""
    if not in_greenlet():
        return bool(futures.wait([work], seconds).done)
    loop, finished = asyncio.get_running_loop(), asyncio.Event()
    work.add_done_callback(lambda _: loop.call_soon_threadsafe(finished.set))
    with suppress(TimeoutError):
        wait(asyncio.wait_for(finished.wait(), seconds))
    return work.done()


def _to_the_loop(step: object) -> Any:
    loop = getcurrent().parent
    assert loop, "only code in a greenlet can hand over to the loop"
    return loop.switch(step)
