"""A circuit breaker: once a server has failed to answer, nobody waits for it but one thread."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

_PAUSE_SECONDS = 0.25
_LONGEST_SECONDS = 60  # so that a server which is gone for good, and never asked for, costs nothing

logger = logging.getLogger(__name__)


class Breaker:
    """One server's breaker. It closes as soon as `probe` returns, so it never outlasts a stall."""

    def __init__(self, name: str, probe: Callable[[], object]) -> None:
        self.is_open = False
        self.name, self._probe = name, probe
        self._silent_since = 0.0
        self._changes = threading.Condition()

    def trip(self, waited: float = 0) -> None:
        """Opens the breaker for a server that has been silent for `waited` seconds."""
        with self._changes:
            if not self.is_open:
                self.is_open, self._silent_since = True, time.monotonic() - waited
                threading.Thread(target=self._watch, name="breaker", daemon=True).start()

    def closes_within(self, seconds: float) -> bool:
        """Waits until that long after the server fell silent, and returns whether it closed."""
        with self._changes:
            left = self._silent_since + seconds - time.monotonic()
            return self._changes.wait_for(lambda: not self.is_open, left)

    def _watch(self) -> None:
        logger.warning("%s doesn't answer", self.name)
        while time.monotonic() < self._silent_since + _LONGEST_SECONDS:
            with suppress(Exception):
                self._probe()
                logger.info("%s is no longer waited for", self.name)
                break
            time.sleep(_PAUSE_SECONDS)
        with self._changes:
            self.is_open = False
            self._changes.notify_all()
