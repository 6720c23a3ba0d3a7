"""The command lines of the embedded Redis and MongoDB, and the check that each answers."""

import os
import socket
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from newsrec.base.addresses import mongo_socket, redis_socket
from newsrec.base.config import Config
from newsrec.ops.runtime.programs import MONGODB, REDIS, Program


@dataclass(frozen=True)
class Server:
    name: str
    program: Program
    folder: Path
    socket: Path
    options: tuple[str, ...]
    # For a server that accepts connections before it can serve: what to send, and what it
    # answers until then.
    handshake: tuple[bytes, bytes] | None = None
    environment: Mapping[str, str] = field(default_factory=dict)

    def answers(self) -> bool:
        try:
            with socket.socket(socket.AF_UNIX) as connection:
                connection.settimeout(1)
                connection.connect(str(self.socket))
                if self.handshake is None:
                    return True
                question, not_yet = self.handshake
                connection.sendall(question)
                return connection.recv(len(not_yet)) not in (b"", not_yet)
        except OSError:
            return False


def embedded_servers(config: Config) -> list[Server]:
    """Returns the servers to run in the home: those that no URL replaces."""
    wanted = [(config.mongo_url, _mongodb(config)), (config.redis_url, _redis(config))]
    return [server for url, server in wanted if not url]


def _redis(config: Config) -> Server:
    folder, path = config.home / "redis", redis_socket(config)
    options = (
        *("--dir", str(folder)),
        *("--port", "0", "--unixsocket", str(path), "--unixsocketperm", "700"),
        *("--appendonly", "yes", "--appendfsync", "everysec", "--save", ""),
        *("--rdbcompression", "no"),  # or each rewrite of its file would compress the counters
        *("--hz", "3"),  # its housekeeping, which is most of what it costs while idle
    )
    return Server("redis", REDIS, folder, path, options, handshake=(b"PING\r\n", b"-LOADING"))


def _mongodb(config: Config) -> Server:
    folder, path = config.home / "mongodb", mongo_socket(config)
    options = (
        *("--dbpath", str(folder)),
        # The second option only turns off the default socket, which is in /tmp.
        *("--bind_ip", str(path), "--nounixsocket"),
        *("--wiredTigerCacheSizeGB", "0.25", "--quiet"),
        # Left alone, an empty database has two journal files of 100 MB.
        # And it sets 65 MB of memory aside for 33,000 sessions, of which a connection needs one.
        *("--wiredTigerEngineConfigString", "log=(file_max=16MB),session_max=5000"),
        *("--maxConns", "4000"),
        *("--setParameter", "diagnosticDataCollectionEnabled=false"),
    )
    # MongoDB's manual has people set this to 0, which turns on its allocator's per-CPU caches.
    # With those, MongoDB 8 crashes or refuses to start on some kernels from Linux 6.19 on.
    tunables = filter(None, (os.environ.get("GLIBC_TUNABLES"), "glibc.pthread.rseq=1"))
    environment = {"GLIBC_TUNABLES": ":".join(tunables)}
    return Server("mongodb", MONGODB, folder, path, options, environment=environment)
