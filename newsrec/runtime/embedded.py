"""Shares a home's embedded servers: the first command starts them, and they stop after the last.

A server belongs to no command but to its keeper, since any command may end before the others.
"""

import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from newsrec.config import Config
from newsrec.errors import UserError
from newsrec.runtime.child import environment, python
from newsrec.runtime.home import Home
from newsrec.runtime.locks import is_free, locked, try_lock
from newsrec.runtime.servers import Server, embedded_servers

_START_SECONDS = 300
_POLL_SECONDS = 0.02


@contextmanager
def running(config: Config) -> Iterator[None]:
    """Use the servers that no URL replaces. The last user to leave waits until they are down."""
    home = Home(config.home)
    shares = [_Share(home, server) for server in embedded_servers(config)]
    with ExitStack() as leaving, ExitStack() as using:
        for share in shares:
            home.create_socket_folder()
            leaving.callback(share.wait_if_last)
            using.enter_context(locked(share.users_lock, shared=True))
            share.start()
        for share in shares:
            share.wait_until_up()
        yield


def revive(config: Config) -> None:
    """For a long-lived user: start any server whose keeper has gone."""
    for server in embedded_servers(config):
        _Share(Home(config.home), server).start()


class _Share:
    """One command's part in one server."""

    def __init__(self, home: Home, server: Server) -> None:
        self.users_lock = home.lock(f"{server.name}-users")
        self._running_lock = home.lock(f"{server.name}-running")
        self._starting_lock = home.lock(f"{server.name}-starting")
        self._log = server.folder / "server.log"
        self._server = server
        self._keeper: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Start the server's keeper, unless it has one."""
        with locked(self._starting_lock), self._running_lock.open("ab") as lock:
            if not try_lock(lock):
                return
            command = (str(self._server.program.locate()), *self._server.options)
            self._server.folder.mkdir(mode=0o700, exist_ok=True)
            with self._log.open("wb") as log:
                fd = lock.fileno()
                self._keeper = subprocess.Popen(
                    python("newsrec.runtime.keeper", str(self.users_lock), str(fd), *command),
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=environment(),
                    pass_fds=[fd],
                    start_new_session=True,
                )

    def wait_until_up(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not self._server.answers():
            if not self._has_keeper() or time.monotonic() > deadline:
                program = self._server.program
                raise UserError(
                    f"The embedded {program.title} didn't start. {self._log} says why. "
                    f"To use a server of your own instead, set {program.url_variable}."
                )
            time.sleep(_POLL_SECONDS)

    def wait_if_last(self) -> None:
        while self._has_keeper():
            # Users hold this lock shared; a keeper that is stopping holds it alone.
            if not is_free(self.users_lock) and is_free(self.users_lock, shared=True):
                return
            time.sleep(_POLL_SECONDS)
        if self._keeper:
            with suppress(subprocess.TimeoutExpired):
                self._keeper.wait(1)

    def _has_keeper(self) -> bool:
        # Looking takes the lock for a moment, which `start` must not mistake for a keeper.
        with locked(self._starting_lock):
            return not is_free(self._running_lock)
