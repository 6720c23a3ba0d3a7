"""One Redis server, alone or of a cluster: its breaker, and the connections that obey it."""

import socket
import ssl
import struct
from collections.abc import Callable, Sequence
from typing import Any

import hiredis
from redis import ConnectionError, InvalidResponse, ReadOnlyError, RedisError, TimeoutError
from redis.connection import DefaultParser

from newsrec.storage import patience
from newsrec.storage.breaker import Breaker

Command = tuple[bytes | str | int, ...]

_READ_BYTES = 64 * 1024
_pack: Callable[[Any], bytes] = hiredis.pack_command


class Node:
    def __init__(self, options: dict[str, Any], is_replaced: Callable[[], bool]) -> None:
        """`options` are those of redis-py's connection pool."""
        self._options, self._is_replaced = dict(options), is_replaced
        self._kind = self._options.pop("connection_class")
        self._options.pop("max_connections", None)
        self.name = f"Redis at {options.get('path') or '{host}:{port}'.format(**options)}"
        self.breaker = Breaker(self.name, self._probe)

    def connection(self, seconds: float) -> Any:
        timeouts = {"socket_timeout": seconds, "socket_connect_timeout": seconds}
        return self._kind(**self._options | timeouts)

    def _probe(self) -> None:
        connection = self.connection(1)
        try:
            connection.send_command("PING")
            connection.read_response()
        except RedisError:
            if not self._is_replaced():
                raise
        finally:
            connection.disconnect()


class Line:
    """One thread's connection for pages' commands.

    redis-py opens it, and then stands aside: its way round takes as long as Redis does.
    """

    def __init__(self, node: Node) -> None:
        self.node, self._breaker = node, node.breaker
        self._connection: Any = None

    def ask(self, commands: Sequence[Command]) -> list[Any]:
        """In one round trip. A reply may be an error."""
        if self._breaker.is_open:
            raise TimeoutError(f"{self.node.name} doesn't answer")
        if fresh := self._connection is None:
            self._open()
        try:
            self._socket.sendall(b"".join(map(_pack, commands)))
            replies = [self._reply() for _ in commands]
        except BaseException as error:
            self._connection.disconnect()
            self._connection = None
            if isinstance(error, BlockingIOError | socket.timeout):
                raise self._late() from None
            if not isinstance(error, OSError):
                raise
            if fresh:
                raise ConnectionError(f"{self.node.name}: {error}") from None
            return self.ask(commands)  # it was closed while idle, as by a restart
        if ReadOnlyError in map(type, replies):  # by now the name may lead to the new primary
            self._connection.disconnect()
            self._connection = None
        return replies

    def _reply(self) -> Any:
        while (reply := self._reader.gets()) is False:
            if not (received := self._socket.recv(_READ_BYTES)):
                raise ConnectionResetError("it closed the connection")
            self._reader.feed(received)
        return reply

    def _open(self) -> None:
        seconds = patience.current.page_on_redis
        connection = self.node.connection(seconds)
        try:
            connection.connect()
        except TimeoutError:
            raise self._late() from None
        except ConnectionError:  # looking up its name again may be slow, and has no time-out
            self._breaker.trip(patience.current.redis)
            raise
        self._connection = connection
        self._socket: socket.socket = connection._get_socket()
        self._reader = hiredis.Reader(InvalidResponse, DefaultParser.parse_error)
        if not isinstance(self._socket, ssl.SSLSocket):
            # The kernel's own time-outs, since Python's double the system calls.
            self._socket.settimeout(None)
            timeval = struct.pack("ll", *divmod(round(seconds * 1e6), 10**6))
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                self._socket.setsockopt(socket.SOL_SOCKET, option, timeval)

    def _late(self) -> TimeoutError:
        self._breaker.trip(patience.current.page_on_redis)
        return TimeoutError(f"{self.node.name} doesn't answer")


def guarded(kind: Any, node_of: Callable[[Any], Node]) -> Any:
    """That kind of redis-py connection, made to obey its server's breaker."""

    class Guarded(kind):  # type: ignore[misc]
        def connect_check_health(self, *args: Any, **options: Any) -> Any:
            if not self.is_connected:
                self._watched(super().connect_check_health, *args, **options)

        def send_packed_command(self, *args: Any, **options: Any) -> Any:
            return self._watched(super().send_packed_command, *args, **options)

        def read_response(self, *args: Any, **options: Any) -> Any:
            return self._watched(super().read_response, *args, **options)

        def _watched(self, step: Callable[..., Any], *args: Any, **options: Any) -> Any:
            node, seconds = node_of(self), patience.current.redis
            if node.breaker.is_open and not node.breaker.closes_within(seconds):
                self.disconnect()
                raise TimeoutError(f"{node.name} doesn't answer")
            try:
                return step(*args, **options)
            except TimeoutError:
                node.breaker.trip(seconds)
                raise
            except ReadOnlyError:
                self.mark_for_reconnect()
                raise

    return Guarded
