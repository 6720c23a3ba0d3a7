"""Keeps a set of processes running."""

import logging
import signal
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from newsrec.base.child import Child

logger = logging.getLogger(__name__)

_GRACE_SECONDS = 5
_LONGEST_PAUSE_SECONDS = 30
# A process that lasts this long has recovered, and its next death is a first one again.
_STEADY_SECONDS = 60


@dataclass(frozen=True)
class Service:
    """A process that runs in the foreground until SIGTERM."""

    name: str
    command: Sequence[str]


class Supervisor(AbstractContextManager["Supervisor"]):
    """A context manager that keeps services running, and stops them all on exit."""

    def __init__(self, services: Sequence[Service]) -> None:
        self._slots = [_Slot(service) for service in services]

    def __exit__(self, *exception: object) -> None:
        Child.stop([slot.child for slot in self._slots if slot.child])

    def keep_running(self) -> None:
        """Starts whatever isn't running. A service that keeps dying waits longer each time."""
        for slot in self._slots:
            slot.keep_running(time.monotonic())

    def failing(self, *, deaths: int) -> list[str]:
        """Returns the names of the services that have died `deaths` times in a row."""
        return [slot.service.name for slot in self._slots if slot.deaths >= deaths]


@dataclass
class _Slot:
    service: Service
    child: Child | None = None
    starts_at: float = 0
    deaths: int = 0

    def keep_running(self, now: float) -> None:
        if self.child is None:
            if now >= self.starts_at:
                self.child = Child(self.service.command, grace_seconds=_GRACE_SECONDS)
                self.starts_at = now
        elif (status := self.child.status) is not None:
            Child.stop([self.child])
            self.child = None
            self.deaths = 1 if now - self.starts_at > _STEADY_SECONDS else self.deaths + 1
            pause = min(2 ** (self.deaths - 1), _LONGEST_PAUSE_SECONDS)
            self.starts_at = now + pause
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            logger.warning(
                "The %s ended (%s). It restarts in %d s.", self.service.name, cause, pause
            )
