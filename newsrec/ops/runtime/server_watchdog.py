"""The watchdog, which keeps one embedded server running for as long as any command uses it.

Run this module with the arguments `USERS_LOCK RUNNING_FD EXITS COMMAND...`. Each command holds the
first lock shared, so the watchdog gets it only when the last has gone, in whatever way. The second
lock is inherited, and tells commands that there is a watchdog. Whenever the server ends unasked,
its status is added as a line to the file EXITS.
"""

import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from newsrec.base.child import Child
from newsrec.base.locks import try_lock

_GRACE_SECONDS = 60
_POLL_SECONDS = 0.05
_RESTART_SECONDS = 1


def watch(users_lock: Path, running_fd: int, exits: Path, command: Sequence[str]) -> None:
    with users_lock.open("ab") as users:
        server = Child(command, grace_seconds=_GRACE_SECONDS)
        while not try_lock(users):
            if server.status is not None:
                # On a full disk, the watchdog must still restart it.
                with suppress(OSError), exits.open("a") as file:
                    print(server.status, file=file)
                # A server that gave up by itself would do so again: its user reports why.
                if server.status > 0:
                    break
                Child.stop([server])
                time.sleep(_RESTART_SECONDS)
                server = Child(command, grace_seconds=_GRACE_SECONDS)
            time.sleep(_POLL_SECONDS)
        Child.stop([server])
        # Freed first, so that a command which waits to join finds no watchdog and starts one.
        os.close(running_fd)


if __name__ == "__main__":
    watch(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:])
