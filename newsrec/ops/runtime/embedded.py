"""Shares a home's embedded servers: the first command starts them, and they stop after the last.

They are run by a watchdog process, since any command may end before the others.
"""

import json
import logging
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from newsrec.base.child import environment, python
from newsrec.base.config import Config
from newsrec.base.errors import UserError
from newsrec.base.home import Home
from newsrec.base.locks import is_free, locked, try_lock
from newsrec.ops.runtime import exits
from newsrec.ops.runtime.server_watchdog import Charge
from newsrec.ops.runtime.servers import Server, embedded_servers

_START_SECONDS = 300
_POLL_SECONDS = 0.02
_REPORT_SECONDS = 30  # between two reports of a server that keeps ending

logger = logging.getLogger(__name__)


@contextmanager
def running(config: Config) -> Iterator[None]:
    """Runs the servers that no URL replaces, from when they answer."""
    with started(config) as servers:
        servers.wait_until_up()
        yield


@contextmanager
def started(config: Config) -> Iterator["Servers"]:
    """Starts the servers, without waiting. The last command to leave waits until they stop."""
    servers = Servers(config)
    with servers.used():
        yield servers


class Servers:
    """One command's handle on the embedded servers, which others may be using too."""

    def __init__(self, config: Config) -> None:
        self._home = Home(config.home)
        self._servers = [_SharedServer(self._home, each) for each in embedded_servers(config)]
        self._watchdogs: list[subprocess.Popen[bytes]] = []

    @contextmanager
    def used(self) -> Iterator[None]:
        with ExitStack() as leaving, ExitStack() as using:
            leaving.callback(self._reap_watchdogs)
            for server in self._servers:
                self._home.create_socket_folder()
                leaving.callback(server.wait_if_last)
                using.enter_context(locked(server.users_lock, shared=True))
            self._start()
            yield

    def wait_until_up(self) -> None:
        for server in self._servers:
            server.wait_until_up()

    def keep_running(self) -> None:
        """Logs a server's end, and replaces a lost watchdog."""
        self._watchdogs = [each for each in self._watchdogs if each.poll() is None]
        is_whole = all(server.has_watchdog() for server in self._servers)
        for server in self._servers:
            server.report_exit()  # before a new start empties its log
        if not is_whole:
            self._start()

    def _start(self) -> None:
        """Starts a watchdog for the servers that have none."""
        with ExitStack() as stack:
            charges = [charge for each in self._servers if (charge := each.claim(stack))]
            if charges:
                watchdog = subprocess.Popen(
                    python("newsrec.ops.runtime.server_watchdog", json.dumps(charges)),
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=stack.enter_context(Path(charges[0].log).open("ab")),
                    env=environment(),
                    pass_fds=[charge.running_fd for charge in charges],
                    start_new_session=True,
                )
                self._watchdogs.append(watchdog)

    def _reap_watchdogs(self) -> None:
        if not any(server.has_watchdog() for server in self._servers):
            for watchdog in self._watchdogs:
                with suppress(subprocess.TimeoutExpired):
                    watchdog.wait(1)


class _SharedServer:
    def __init__(self, home: Home, server: Server) -> None:
        self.users_lock = home.lock(f"{server.name}-users")
        self._running_lock = home.lock(f"{server.name}-running")
        self._starting_lock = home.lock(f"{server.name}-starting")
        self._log = server.folder / "server.log"
        self._exits = self._running_lock.with_name(f"{server.name}.exits")
        self._exits_read = self._exits.stat().st_size if self._exits.exists() else 0
        self._report_at = 0.0
        self._server = server

    def claim(self, stack: ExitStack) -> Charge | None:
        """Returns what a watchdog needs to run the server, or None if it has one already."""
        stack.enter_context(locked(self._starting_lock))
        if not try_lock(lock := stack.enter_context(self._running_lock.open("ab"))):
            return None
        command = [str(self._server.program.locate()), *self._server.options]
        self._server.folder.mkdir(mode=0o700, exist_ok=True)
        self._log.write_bytes(b"")
        return Charge(
            command,
            dict(self._server.environment),
            str(self._log),
            str(self._exits),
            str(self.users_lock),
            lock.fileno(),
        )

    def wait_until_up(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not self._server.answers():
            has_watchdog, status = self.has_watchdog(), self._new_exit()
            if status is not None or not has_watchdog:
                raise self._failure(exits.explained(status, self._log))
            if time.monotonic() > deadline:
                raise self._failure(f"It gave no answer in {_START_SECONDS} s. See {self._log}.")
            time.sleep(_POLL_SECONDS)

    def report_exit(self) -> None:
        if (status := self._new_exit()) is not None and time.monotonic() >= self._report_at:
            self._report_at = time.monotonic() + _REPORT_SECONDS
            why = exits.explained(status, self._log)
            logger.error("The embedded %s ended, and restarts. %s", self._server.program.title, why)

    def wait_if_last(self) -> None:
        while self.has_watchdog():
            # Users hold this lock shared; a watchdog that is stopping holds it alone.
            if not is_free(self.users_lock) and is_free(self.users_lock, shared=True):
                return
            time.sleep(_POLL_SECONDS)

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

    def has_watchdog(self) -> bool:
        # Looking takes the lock for a moment, which `claim` must not mistake for a watchdog.
        with locked(self._starting_lock):
            return not is_free(self._running_lock)
