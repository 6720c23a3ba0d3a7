"""Keeps a set of processes running, some of them only while they are needed."""

import logging
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from newsrec.ops.runtime.forks import Fork

logger = logging.getLogger(__name__)

_LONGEST_PAUSE_SECONDS = 30
# A process that lasts this long has recovered, and its next death is a first one again.
_STEADY_SECONDS = 60


@dataclass(frozen=True)
class Service:
    """Work for a process of its own. It runs until SIGTERM, or returns when there is no more."""

    name: str
    work: Callable[[], object]
    is_needed: Callable[[], bool] = lambda: True  # asked while it isn't running


class Supervisor(AbstractContextManager["Supervisor"]):
    """A context manager that keeps services running, and stops them all on exit."""

    def __init__(self, services: Sequence[Service]) -> None:
        self._slots: list[_Slot] = []
        self.add(services)

    def __exit__(self, *exception: object) -> None:
        Fork.stop([slot.child for slot in self._slots if slot.child])

    def add(self, services: Sequence[Service]) -> None:
        self._slots += map(_Slot, services)

    def keep_running(self) -> None:
        """Starts whatever is needed and isn't running. One that keeps dying waits ever longer."""
        for slot in self._slots:
            slot.keep_running(time.monotonic())

    def failing(self, *, deaths: int) -> list[str]:
        """Returns the names of the services that have died `deaths` times in a row."""
        return [slot.service.name for slot in self._slots if slot.deaths >= deaths]


@dataclass
class _Slot:
    service: Service
    child: Fork | None = None
    starts_at: float = 0
    deaths: int = 0

    def keep_running(self, now: float) -> None:
        if self.child and (status := self.child.status) is not None:
            Fork.stop([self.child])
            self.child = None
            if status:
                self._count_death(status, now)
            else:
                self.deaths = 0
        if self.child is None and now >= self.starts_at and self.service.is_needed():
            self.child, self.starts_at = Fork(self.service.name, self.service.work), now

    def _count_death(self, status: int, now: float) -> None:
        self.deaths = 1 if now - self.starts_at > _STEADY_SECONDS else self.deaths + 1
        pause = min(2 ** (self.deaths - 1), _LONGEST_PAUSE_SECONDS)
        self.starts_at = now + pause
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        logger.warning(
            "The %s process ended (%s). It restarts in %d s.", self.service.name, cause, pause
        )
