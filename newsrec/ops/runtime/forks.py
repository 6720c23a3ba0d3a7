"""Runs a function in a fork of this process, which starts at once and shares what is loaded."""

import atexit
import ctypes
import gc
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NoReturn, Self

from django.db import connections

from newsrec.base.errors import UserError
from newsrec.base.process_group import ProcessGroup

_GRACE_SECONDS = 5
_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}

logger = logging.getLogger(__name__)


class Fork(ProcessGroup):
    """A fork that does some work and ends. It can't outlive its parent."""

    def __init__(self, name: str, work: Callable[[], object]) -> None:
        self._status: int | None = None
        lifeline = _lifeline()
        _flush()
        gc.freeze()  # or a collection would write to the pages that the two share
        # Held back, so that the parent's handlers never run in the child.
        signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
        try:
            if not (pid := os.fork()):
                _run(name, work, *lifeline)
            with suppress(OSError):  # the child does so too, but may be stopped before it has
                os.setpgid(pid, pid)
            super().__init__(pid, _GRACE_SECONDS)
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)

    @property
    def status(self) -> int | None:
        if self._status is None and (ended := os.waitpid(self._pid, os.WNOHANG))[0]:
            self._status = os.waitstatus_to_exitcode(ended[1])
        return self._status

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        Fork.stop([self])


def stop_signal() -> threading.Event:
    """Returns an event that SIGINT or SIGTERM sets, for a process that runs until then."""
    stop = threading.Event()
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: stop.set())
    return stop


@cache
def _lifeline() -> tuple[int, int]:
    """Returns a pipe that only the parent could write to, so it ends when the parent does."""
    return os.pipe()


def _run(name: str, work: Callable[[], object], lifeline: int, parents_end: int) -> NoReturn:
    status = 1
    try:
        os.setpgid(0, 0)
        os.close(parents_end)
        atexit._clear()  # what the parent has to tidy up is not this process's
        threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
        _set_title(name)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # it writes to the terminal from behind
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
        work()
        status = 0
    except UserError as error:
        print(f"newsrec: {error}", file=sys.stderr)
    except Exception:
        logger.critical("The process failed", exc_info=True)
    finally:
        try:
            atexit._run_exitfuncs()
            connections.close_all()
            _flush()
        finally:
            os._exit(status)  # since the callers on the stack are the parent's


def _end_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


def _set_title(name: str) -> None:
    """Has Linux's `top` and `ps` show this name, in place of the parent's command."""
    with suppress(OSError, ValueError):
        Path("/proc/self/comm").write_text(name)
        fields = Path("/proc/self/stat").read_text().rpartition(")")[2].split()
        start, end = map(int, fields[45:47])  # of the arguments, of which Python has a copy
        if start < end:
            title = f"newsrec: {name}".encode()[: end - start - 1]
            ctypes.memmove(start, title.ljust(end - start, b"\0"), end - start)


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
