"""Throw-away servers on loopback, which a test may hang, kill and start again."""

import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import psutil
import pymongo
import redis

from newsrec.ops.runtime import programs
from tests.support import folders
from tests.support.processes import eventually, free_port


class Server:
    """As a context manager, it is running but may not yet answer."""

    user: str | None = None
    is_on_disk = False

    def __init__(self, *options: str) -> None:
        self.port, self._options = free_port(), options
        # Either is short, for sockets, and open to other users.
        parent = (not self.is_on_disk and folders.in_memory()) or "/tmp"
        self._folder = tempfile.TemporaryDirectory(prefix="newsrec-server-", dir=parent)
        self.folder = Path(self._folder.name)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self._folder.cleanup()

    def command(self) -> Sequence[str]:
        raise NotImplementedError

    def answers(self) -> bool:
        raise NotImplementedError

    def start(self) -> None:
        with (self.folder / "server.log").open("ab") as log:
            self._process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=log, stderr=log
            )

    def ready(self) -> Self:
        eventually(lambda: self.answers() or self._process.poll() is not None, 90)
        assert self._process.poll() is None, (self.folder / "server.log").read_text()
        return self

    def kill(self) -> None:
        if self._process.poll() is None:
            frozen = self._freeze()
            for each in frozen:
                each.kill()
            self._process.wait()
            eventually(lambda: not any(map(_is_alive, frozen)))

    @contextmanager
    def stopped(self) -> Iterator[None]:
        self.kill()
        try:
            yield
        finally:
            self.start()
            self.ready()

    @contextmanager
    def hung(self) -> Iterator[None]:
        frozen = self._freeze()
        try:
            yield
        finally:
            for each in frozen:
                each.resume()

    def _freeze(self) -> list[psutil.Process]:
        """The parent first, so that it starts no more children."""
        frozen = [psutil.Process(self._process.pid)]
        frozen[0].suspend()
        for child in frozen[0].children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.suspend()
                frozen.append(child)
        return frozen


class Redis(Server):
    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}"

    def command(self) -> Sequence[str]:
        where = ("--bind", "127.0.0.1", "--port", str(self.port))
        return (str(programs.REDIS.locate()), *where, "--save", "", *self._options)

    def ask(self, *command: object) -> Any:
        with redis.Redis.from_url(
            self.url, protocol=2, retry=None, decode_responses=True
        ) as client:
            return client.execute_command(*command)  # type: ignore[no-untyped-call]

    def answers(self) -> bool:
        with suppress(redis.RedisError):
            return bool(self.ask("PING"))
        return False


class MongoDB(Server):
    @property
    def url(self) -> str:
        return f"mongodb://127.0.0.1:{self.port}"

    def command(self) -> Sequence[str]:
        return (
            str(programs.MONGODB.locate()),
            *("--dbpath", ".", "--bind_ip", "127.0.0.1", "--port", str(self.port)),
            *("--nounixsocket", "--wiredTigerCacheSizeGB", "0.25", "--quiet"),
            *("--wiredTigerEngineConfigString", "log=(file_max=16MB)"),
            *("--setParameter", "diagnosticDataCollectionEnabled=false", *self._options),
        )

    def ask(self, *command: Any) -> dict[str, Any]:
        client: pymongo.MongoClient[dict[str, Any]]
        with pymongo.MongoClient(
            self.url, directConnection=True, serverSelectionTimeoutMS=200
        ) as client:
            return client.admin.command(*command)

    def answers(self) -> bool:
        with suppress(pymongo.errors.PyMongoError):
            return bool(self.ask("ping"))
        return False


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
