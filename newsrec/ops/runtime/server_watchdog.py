"""The watchdog, which keeps embedded servers running for as long as any command uses them.

Run this module with one argument: the JSON of a list of `Charge`s.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import NamedTuple

from newsrec.base.locks import locked
from newsrec.base.process_group import ProcessGroup

_GRACE_SECONDS = 60
_RESTART_SECONDS = 1
_PR_SET_PDEATHSIG = 1


class Charge(NamedTuple):
    """A server in the watchdog's care."""

    command: list[str]
    environment: dict[str, str]
    log: str
    exits: str  # the file that gets a line with the status whenever the server ends unasked
    users_lock: str  # which each command holds shared, so it is free when the last has gone
    running_fd: int  # an inherited lock, which tells commands that the server is in hand


class _Server(ProcessGroup):
    def __init__(self, charge: Charge) -> None:
        # On Linux, a server is stopped if its watchdog is killed. Elsewhere it goes on serving.
        prctl = getattr(ctypes.CDLL(None), "prctl", None)
        with Path(charge.log).open("ab") as log:
            self.process = subprocess.Popen(
                charge.command,
                stdout=log,
                stderr=log,
                env=os.environ | charge.environment,
                pass_fds=[charge.running_fd],
                process_group=0,
                preexec_fn=prctl and partial(prctl, _PR_SET_PDEATHSIG, signal.SIGTERM),
            )
        super().__init__(self.process.pid, _GRACE_SECONDS)

    @property
    def status(self) -> int | None:
        return self.process.poll()


def watch(charge: Charge) -> None:
    """Runs a server until nobody uses it, or it gives up."""
    news: SimpleQueue[int | None] = SimpleQueue()  # its statuses, and None when it is unused
    over = Event()

    def wait_until_unused() -> None:
        with locked(Path(charge.users_lock)):
            news.put(None)
            over.wait()

    Thread(target=wait_until_unused, daemon=True).start()
    try:
        while (status := _run(charge, news)) is not None:
            # On a full disk, the watchdog must still restart it.
            with suppress(OSError), Path(charge.exits).open("a") as file:
                print(status, file=file)
            if status > 0:  # it gave up by itself, and would do so again: its user reports why
                return
            with suppress(Empty):
                news.get(timeout=_RESTART_SECONDS)
                return
    finally:
        # Freed first, so that a command which waits to join finds no watchdog and starts one.
        os.close(charge.running_fd)
        over.set()


def _run(charge: Charge, news: SimpleQueue[int | None]) -> int | None:
    server = _Server(charge)
    Thread(target=lambda: news.put(server.process.wait()), daemon=True).start()
    status = news.get()
    ProcessGroup.stop([server])
    return status


if __name__ == "__main__":
    threads = [Thread(target=watch, args=(Charge(*each),)) for each in json.loads(sys.argv[1])]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
