"""Runs the product as its users do: as commands, in a home of the test's own."""

import json
import random
import re
import secrets
import socket
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import httpx
import psutil
import psycopg

from newsrec.base.child import environment, python
from newsrec.base.variables import variable
from tests.support import forks

Result = TypeVar("Result")
_LEFT_OUT = {
    *(variable(f"{store}_url") for store in ("redis", "broker", "mongo", "database")),
    "PYTHONDONTWRITEBYTECODE",  # or each process would compile the project's sources again
}
# Below those that the system deals out, so that no client takes one before its server listens.
_PORTS = iter(random.SystemRandom().sample(range(12_000, 32_000), 2000))
_UP = re.compile("newsrec is (ready at|running:)")
_INSERT_KEY = """
    INSERT INTO newsrec_apikey
        (name, role, digest, origins, editions, rate_limit, visitor_rate_limit, created_at)
    VALUES ('tests', ?, ?, ?, '[]', ?, ?, CURRENT_TIMESTAMP)"""


@dataclass(frozen=True)
class Running:
    """A site that is up. `url` has no slash at its end."""

    url: str
    process: subprocess.Popen[bytes]
    log: Path

    @property
    def output(self) -> str:
        return self.log.read_text()

    def client(self, key: str) -> httpx.Client:
        headers = {"Authorization": f"Bearer {key}"}
        return httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=30)


class Installation:
    """`Installation(tmp_path, minute_seconds=1)` is a home with that setting."""

    def __init__(self, home: Path, **settings: object) -> None:
        self.home = home
        self.prefix: tuple[str, ...] = ()  # a command that every other is run through
        inherited = {name: text for name, text in environment().items() if name not in _LEFT_OUT}
        self.environment = inherited | {
            variable(name): str(value) for name, value in {"home": home, **settings}.items()
        }

    def run(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        command = (*self.prefix, *python("newsrec", *map(str, arguments)))
        done = subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=300
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def call(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        """As `run`, but quicker, for where the interpreter's own start isn't what is tested."""
        assert not self.prefix
        done = forks.run([str(each) for each in arguments], self.environment)
        assert not check or done.returncode == 0, done.stderr
        return done

    @contextmanager
    def up(self, *arguments: object, command: str = "up") -> Iterator[Running]:
        """Run `up`, or `demo`, on a free port, from when it says that it is ready."""
        port = free_port()
        with tempfile.NamedTemporaryFile() as log:
            process = subprocess.Popen(
                [*self.prefix, *python("newsrec", command, f"--port={port}", *map(str, arguments))],
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,  # so that its `nice` workers don't yield to other tests
            )
            site = Running(f"http://127.0.0.1:{port}", process, Path(log.name))
            try:
                eventually(lambda: _UP.search(site.output) or process.poll() is not None, 180)
                assert process.poll() is None
                yield site
            finally:
                process.terminate()
                process.wait(60)
                # pytest shows this if the test fails.
                print(site.output)

    def editors_key(self) -> str:
        run = self.run if self.prefix else self.call
        return run("key", "create", "tests", "--role", "editor").stdout.split()[-1]

    def insert_key(self, role: str = "editor", origin: str = "", limit: int | None = None) -> str:
        """Writes a key straight into a site that is set up, which saves a command's start."""
        key = f"nr_{secrets.token_urlsafe(32)}"
        digest, origins = sha256(key.encode()).hexdigest(), json.dumps([origin] if origin else [])
        row = (role, digest, origins, limit, limit and limit // 10)
        if url := self.environment.get(variable("database_url")):
            with psycopg.connect(url) as database:
                database.execute(_INSERT_KEY.replace("?", "%s"), row)
        else:
            self.rows("django", _INSERT_KEY, *row)
        return key

    def rows(self, database: str, query: str, *values: object) -> list[tuple[Any, ...]]:
        """From the home's `django` or `log`, on SQLite."""
        file = self.home / f"{database}.sqlite3"
        with closing(sqlite3.connect(file, timeout=30, isolation_level=None)) as connection:
            return connection.execute(query, values).fetchall()

    def processes(self) -> list[psutil.Process]:
        """Every live process that was started for this home."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                # Redis overwrites its environment with its title, but works in its folder.
                home = process.environ().get(variable("home")) or process.cwd()
                if Path(home).is_relative_to(self.home):
                    found.append(process)
        return found

    def named(self, name: str) -> list[psutil.Process]:
        """Those of its processes that have this name, such as `web server` or `mongod`."""
        found = []
        for process in self.processes():
            with suppress(psutil.Error):
                found += [process] * (process.name() == name)
        return found


def free_port() -> int:
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", port := next(_PORTS))):
            return port


def eventually(condition: Callable[[], Result], seconds: float = 30) -> Result:
    """Wait for the condition to return something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} seconds"
        time.sleep(0.05)
    return result
