"""A throw-away PostgreSQL on loopback."""

import os
import secrets
import shutil
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

from tests.support import servers


class Server(servers.Server):
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root

    def __init__(self, programs: Path) -> None:
        super().__init__()
        self._programs, password = programs, secrets.token_hex(8)
        self.url = f"postgresql://newsrec:{password}@127.0.0.1:{self.port}"
        (self.folder / "password").write_text(password)
        if self.user:
            shutil.chown(self.folder, self.user)
            shutil.chown(self.folder / "password", self.user)
        login = ("--username=newsrec", "--pwfile=password", "--auth=scram-sha-256")
        plain = ("--encoding=UTF8", "--no-locale", "--no-sync")
        command = (str(programs / "initdb"), "--pgdata=data", *login, *plain)
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def __exit__(self, *_: object) -> None:
        self._process.send_signal(signal.SIGQUIT)  # killed, it would leave its shared memory
        self._process.wait()
        super().__exit__()

    def command(self) -> Sequence[str]:
        where = ("-h", "127.0.0.1", "-p", str(self.port), "-k", str(self.folder))
        sync = ("-c", f"fsync={self.is_on_disk}")
        return (str(self._programs / "postgres"), "-D", "data", *where, *sync)

    def answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(f"{self.url}/postgres"):
            return True
        return False

    def new_database(self) -> str:
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.url}/{name}"


def find_programs() -> Path | None:
    """The folder of the server's programs, which Debian keeps off PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return Path(found).resolve().parent if found else None


@contextmanager
def running(programs: Path) -> Iterator[Server]:
    with Server(programs) as server:
        yield server.ready()
