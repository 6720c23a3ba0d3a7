"""The fast lane: plain blocking code that runs on the event loop, each request in a greenlet.

A thread that sleeps on Redis wakes to cold caches and a contested interpreter lock, which cost a
page more than its own work does. On the lane, overlapping pages take each step one after another,
and share one round trip between steps. A lone page waits for nobody.

Code on the lane may wait only through this module. Django refuses SQL there.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from concurrent import futures
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar

from greenlet import getcurrent, greenlet

Question = TypeVar("Question")
Result = TypeVar("Result")

_EXTRA_TURNS = 2  # of the loop before a batch is sent, so that requests just arrived can join


class _Done(NamedTuple):
    result: Any


class _Rider(greenlet):
    """It takes one task after another, as a new greenlet has to map memory for its stack."""

    def run(self, task: Callable[[], object]) -> None:
        while True:
            task = _to_the_loop(_Done(task()))


class Lane:
    """For one event loop."""

    def __init__(self) -> None:
        self._idle: list[_Rider] = []

    async def run(self, task: Callable[[], Result]) -> Result:
        rider = self._idle.pop() if self._idle else _Rider()
        step = rider.switch(task)
        while not isinstance(step, _Done):
            try:
                answer = await step
            except BaseException as error:
                step = rider.throw(type(error), error, error.__traceback__)
            else:
                step = rider.switch(answer)
        self._idle.append(rider)
        result: Result = step.result
        return result


class Batch(Generic[Question]):
    """Gathers the questions of everyone on the lane, until none of them can go on.

    `ask_all` holds up the loop, so it must be prompt. An answer that is an error is raised, and if
    `ask_all` fails, its error is every answer.
    """

    def __init__(self, ask_all: Callable[[Sequence[Question]], Sequence[Any]]) -> None:
        self._ask_all = ask_all
        self._waiting: list[tuple[Question, asyncio.Future[Any]]] = []

    def ask(self, question: Question) -> Any:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._send)
        self._waiting.append((question, future := loop.create_future()))
        if isinstance(answer := wait(future), Exception):
            raise answer
        return answer

    def _send(self, turns: int = 0) -> None:
        if turns < _EXTRA_TURNS:
            asyncio.get_running_loop().call_soon(self._send, turns + 1)
            return
        waiting, self._waiting = self._waiting, []
        try:
            answers = self._ask_all([question for question, _ in waiting])
        except Exception as error:
            answers = [error] * len(waiting)
        for (_, future), answer in zip(waiting, answers, strict=True):
            if not future.cancelled():
                future.set_result(answer)


def is_on() -> bool:
    """Whether the caller is on the lane."""
    return type(getcurrent()) is _Rider


def wait(awaitable: Awaitable[Result]) -> Result:
    """`await`, for a caller on the lane."""
    result: Result = _to_the_loop(awaitable)
    return result


def finishes_within(work: Future[Any], seconds: float | None) -> bool:
    """Waits for another thread's work, on the lane or off it."""
    if not is_on():
        return bool(futures.wait([work], seconds).done)
    loop, finished = asyncio.get_running_loop(), asyncio.Event()
    work.add_done_callback(lambda _: loop.call_soon_threadsafe(finished.set))
    with suppress(TimeoutError):
        wait(asyncio.wait_for(finished.wait(), seconds))
    return work.done()


def _to_the_loop(step: object) -> Any:
    loop = getcurrent().parent
    assert loop, "only code on the lane can hand over to the loop"
    return loop.switch(step)
