"""A child process that leads a group of its own, so that it is stopped with all that it started."""

import os
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import suppress


class ProcessGroup(ABC):
    """A child process. Once asked to stop, it gets `grace_seconds` before it is killed.

    In a group of its own, a terminal's Ctrl-C reaches it only through its parent. A session would
    do that too, but Linux shares the processor equally between those, despite `nice`.
    """

    def __init__(self, pid: int, grace_seconds: int) -> None:
        self._pid, self._grace_seconds = pid, grace_seconds

    @property
    @abstractmethod
    def status(self) -> int | None:
        """The exit status, or minus the signal that killed it, or None while it runs."""

    @staticmethod
    def stop(children: Collection["ProcessGroup"]) -> None:
        """Stops the children side by side, and whatever they started."""
        asked_at = time.monotonic()
        for child in children:
            if child.status is None:
                os.kill(child._pid, signal.SIGTERM)
        for child in children:
            child._finish(asked_at)

    def wait(self, until: float = float("inf")) -> int | None:
        """Returns the status once there is one, or when the monotonic clock reaches `until`."""
        while self.status is None and time.monotonic() < until:
            time.sleep(0.01)
        return self.status

    def _finish(self, asked_at: float) -> None:
        self.wait(asked_at + self._grace_seconds)
        # macOS refuses to signal a group of which only zombies are left.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._pid, signal.SIGKILL)
        self.wait()
