"""A throw-away PostgreSQL on loopback."""

import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.processes import free_port


@dataclass(frozen=True)
class Server:
    url: str

    def new_database(self) -> str:
        import psycopg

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
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    port, password = free_port(), secrets.token_hex(8)
    with tempfile.TemporaryDirectory(prefix="newsrec-postgres-", dir="/tmp") as folder:

        def run(program: str, *arguments: str) -> None:
            command = [str(programs / program), "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, capture_output=True)

        Path(folder, "password").write_text(password)
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)
        login = ("--username=newsrec", "--pwfile=password", "--auth=scram-sha-256")
        run("initdb", *login, "--encoding=UTF8", "--no-locale", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k {folder} -c fsync=off"
        run("pg_ctl", "start", "--log=server.log", f"--options={options}")
        try:
            yield Server(f"postgresql://newsrec:{password}@127.0.0.1:{port}")
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
