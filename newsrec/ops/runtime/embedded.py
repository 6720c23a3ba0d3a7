"""Shares a home's embedded servers: the first command starts them, and they stop after the last.

Each server is run by a watchdog process, since any command may end before the others.
"""

import logging
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from newsrec.base.child import environment, python
from newsrec.base.config import Config
from newsrec.base.errors import UserError
from newsrec.base.home import Home
from newsrec.base.locks import is_free, locked, try_lock
from newsrec.ops.runtime import exits
from newsrec.ops.runtime.servers import Server, embedded_servers

_START_SECONDS = 300
_POLL_SECONDS = 0.02
_REPORT_SECONDS = 30  # between two reports of a server that keeps ending

logger = logging.getLogger(__name__)


@contextmanager
def running(config: Config) -> Iterator[None]:
    """Runs the servers that no URL replaces. The last command to leave waits until they stop."""
    home = Home(config.home)
    servers = [_SharedServer(home, server) for server in embedded_servers(config)]
    with ExitStack() as leaving, ExitStack() as using:
        for server in servers:
            home.create_socket_folder()
            leaving.callback(server.wait_if_last)
            using.enter_context(locked(server.users_lock, shared=True))
            server.start()
        for server in servers:
            server.wait_until_up()
        yield


class ServerMonitor:
    """A long-running command's check, which logs a server's end and replaces a lost watchdog."""

    def __init__(self, config: Config) -> None:
        self._servers = [_SharedServer(Home(config.home), s) for s in embedded_servers(config)]

    def keep_running(self) -> None:
        for server in self._servers:
            server.revive()


class _SharedServer:
    """One command's handle on an embedded server that others may be using too."""

    def __init__(self, home: Home, server: Server) -> None:
        self.users_lock = home.lock(f"{server.name}-users")
        self._running_lock = home.lock(f"{server.name}-running")
        self._starting_lock = home.lock(f"{server.name}-starting")
        self._log = server.folder / "server.log"
        self._exits = self._running_lock.with_name(f"{server.name}.exits")
        self._exits_read = self._exits.stat().st_size if self._exits.exists() else 0
        self._report_at = 0.0
        self._server = server
        self._watchdog: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Starts the server's watchdog, unless it has one."""
        with locked(self._starting_lock), self._running_lock.open("ab") as lock:
            if not try_lock(lock):
                return
            command = (str(self._server.program.locate()), *self._server.options)
            self._server.folder.mkdir(mode=0o700, exist_ok=True)
            with self._log.open("wb") as log:
                fd = lock.fileno()
                files = map(str, (self.users_lock, fd, self._exits))
                self._watchdog = subprocess.Popen(
                    python("newsrec.ops.runtime.server_watchdog", *files, *command),
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env={**environment(), **self._server.environment},
                    pass_fds=[fd],
                    start_new_session=True,
                )

    def wait_until_up(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not self._server.answers():
            has_watchdog, status = self._has_watchdog(), self._new_exit()
            if status is not None or not has_watchdog:
                raise self._failure(exits.explained(status, self._log))
            if time.monotonic() > deadline:
                raise self._failure(f"It gave no answer in {_START_SECONDS} s. See {self._log}.")
            time.sleep(_POLL_SECONDS)

    def revive(self) -> None:
        has_watchdog, status = self._has_watchdog(), self._new_exit()
        if status is not None and time.monotonic() >= self._report_at:
            self._report_at = time.monotonic() + _REPORT_SECONDS
            why = exits.explained(status, self._log)
            logger.error("The embedded %s ended, and restarts. %s", self._server.program.title, why)
        if not has_watchdog:
            self.start()

    def wait_if_last(self) -> None:
        while self._has_watchdog():
            # Users hold this lock shared; a watchdog that is stopping holds it alone.
            if not is_free(self.users_lock) and is_free(self.users_lock, shared=True):
                return
            time.sleep(_POLL_SECONDS)
        if self._watchdog:
            with suppress(subprocess.TimeoutExpired):
                self._watchdog.wait(1)

    def _new_exit(self) -> int | None:
        """Returns the server's latest status, if it has ended since this was last asked."""
        with suppress(FileNotFoundError), self._exits.open("rb") as file:
            file.seek(self._exits_read)
            if statuses := file.read().split():
                self._exits_read = file.tell()
                return int(statuses[-1])
        return None

    def _failure(self, why: str) -> UserError:
        program = self._server.program
        return UserError(
            f"The embedded {program.title} didn't start. {why} "
            f"To use a server of your own instead, set {program.url_variable}."
        )

    def _has_watchdog(self) -> bool:
        # Looking takes the lock for a moment, which `start` must not mistake for a watchdog.
        with locked(self._starting_lock):
            return not is_free(self._running_lock)
