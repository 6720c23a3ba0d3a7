"""Makes redis-py's clients for a URL, which names one server or any server of a cluster.

Their connections obey one circuit breaker for each server, so a server that hangs holds up only
the first command to meet it, and the rest of a cluster goes on.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, NamedTuple

import hiredis
from django.conf import settings
from redis import Connection, ConnectionError, ConnectionPool, Redis, RedisCluster, TimeoutError
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.exceptions import ClusterDownError, ReadOnlyError, RedisClusterException, ResponseError
from redis.retry import Retry

from newsrec.storage.breaker import Breaker

_REFRESH_SECONDS = 0.25  # between readings of a cluster's layout, while one of its servers fails


class _Pair(NamedTuple):
    general: Any
    for_pages: Any


class Clients:
    """The two clients of one Redis, which connect when either is first used."""

    def __init__(self, url: str | None = None) -> None:
        self._url = url
        self._breakers: dict[str, Breaker] = {}
        self._pair: _Pair | None = None
        self._thread = threading.local()

    def general(self) -> Any:
        """Returns the client that never retries, since a script that timed out may have run."""
        return self._connected(for_pages=False).general

    def for_pages(self) -> Any:
        """Returns the client that soon gives up, and doesn't wait for an open breaker to close."""
        return self._connected(for_pages=True).for_pages

    def pipelined(self, commands: Sequence[tuple[Any, ...]]) -> list[Any]:
        """Sends a page's commands together, and returns each one's reply or error.

        For one server it uses this thread's own connection, since redis-py's pipeline and pool
        take longer than the round trip.
        """
        client = self.for_pages()
        if not isinstance(client, Redis):
            pipeline = client.pipeline(transaction=False)
            for command in commands:
                pipeline.execute_command(*command)
            return list(pipeline.execute(raise_on_error=False))
        if not hasattr(self._thread, "connection"):
            pool = client.connection_pool
            self._thread.connection = pool.connection_class(**pool.connection_kwargs)
        return _exchanged(self._thread.connection, commands)

    @cached_property
    def _options(self) -> dict[str, Any]:
        named: dict[str, Any] = parse_url(self._url or settings.REDIS_URL)  # type: ignore[no-untyped-call]
        usual = {} if "path" in named else {"host": "localhost", "port": 6379}
        return {"connection_class": Connection, "protocol": 2, "driver_info": None} | usual | named

    def _connected(self, for_pages: bool) -> _Pair:
        if self._pair is None:
            is_cluster = self._is_cluster(for_pages)
            make = _cluster if is_cluster else _single
            made = _Pair(make(self._guarded(False)), make(self._guarded(True)))
            # Another thread's may be in use by now, and a client that is dropped closes its pool.
            self._pair = self._pair or made
        return self._pair

    def _is_cluster(self, for_pages: bool) -> bool:
        if "path" in self._options:
            return False
        with _single(self._guarded(for_pages)) as server:
            return bool(server.info("cluster").get("cluster_enabled"))

    def _guarded(self, for_pages: bool) -> dict[str, Any]:
        """Returns a connection pool's options, with time-outs and the breakers."""
        seconds = (
            settings.STORE_TIMEOUTS.page_on_redis if for_pages else settings.STORE_TIMEOUTS.redis
        )
        kind = self._options["connection_class"]
        traits = {"for_pages": for_pages, "breaker_at": staticmethod(self._breaker_at)}
        return self._options | {
            "connection_class": type("Guarded", (_Guard, kind), traits),
            "socket_timeout": seconds,
            "socket_connect_timeout": min(3, seconds),
        }

    def _breaker_at(self, host: str, port: int) -> Breaker:
        where = {"host": host, "port": port} if host else {}
        name = f"Redis at {host}:{port}" if host else f"Redis at {self._options['path']}"
        return self._breakers.setdefault(name, Breaker(name, partial(_ping, self._options | where)))


class _Guard:
    """A mixin that makes any of redis-py's connection classes obey its server's breaker."""

    for_pages: bool
    breaker_at: Callable[[str, int], Breaker]

    @cached_property
    def _breaker(self) -> Breaker:
        return self.breaker_at(getattr(self, "host", ""), getattr(self, "port", 0))

    def connect_check_health(self: Any, *args: Any, **options: Any) -> None:
        if self.is_connected:
            return
        try:
            self._watched(super().connect_check_health, *args, **options)  # type: ignore[misc]
        except ConnectionError:
            if self.for_pages:  # looking up its name again may be slow, and has no time-out
                self._breaker.trip(settings.STORE_TIMEOUTS.redis)
            raise

    def send_packed_command(self, *args: Any, **options: Any) -> Any:
        return self._watched(super().send_packed_command, *args, **options)  # type: ignore[misc]

    def read_response(self, *args: Any, **options: Any) -> Any:
        return self._watched(super().read_response, *args, **options)  # type: ignore[misc]

    def _watched(self: Any, step: Callable[..., Any], *args: Any, **options: Any) -> Any:
        breaker = self._breaker
        if breaker.is_open and (self.for_pages or not breaker.closes_within(self.socket_timeout)):
            self.disconnect()
            raise TimeoutError(f"{breaker.name} doesn't answer")
        try:
            return step(*args, **options)
        except TimeoutError:
            breaker.trip(self.socket_timeout)
            raise
        except ReadOnlyError:  # by now the name may lead to the new primary
            self.mark_for_reconnect()
            raise
        except ClusterDownError as error:
            if not self.for_pages:
                raise
            self.disconnect()
            raise ConnectionError(str(error)) from error  # or redis-py would sleep on it


def _exchanged(connection: Any, commands: Sequence[tuple[Any, ...]]) -> list[Any]:
    replies: list[Any] = []
    try:
        packed = b"".join(map(hiredis.pack_command, commands))
        connection.send_packed_command([packed], check_health=False)
        for _ in commands:
            try:
                replies.append(connection.read_response())
            except ResponseError as error:
                replies.append(error)
    finally:  # a reply that is left unread would be taken for the next command's
        if len(replies) < len(commands) or connection.should_reconnect():
            connection.disconnect()
    return replies


def _ping(options: dict[str, Any]) -> None:
    with _single(options | {"socket_timeout": 1, "socket_connect_timeout": 1}) as server:
        server.ping()


def _single(options: dict[str, Any]) -> Any:
    return Redis.from_pool(ConnectionPool(**options))


def _cluster(options: dict[str, Any]) -> Any:
    options.pop("db", None)
    with _as_connection_errors():
        return _Cluster(
            retry=Retry(NoBackoff(), 0), topology_refresh_min_interval=_REFRESH_SECONDS, **options
        )


@contextmanager
def _as_connection_errors() -> Iterator[None]:
    """Turns redis-py's errors for a cluster that is out of reach into RedisErrors."""
    try:
        yield
    except RedisClusterException as error:
        raise ConnectionError(str(error)) from error


class _Cluster(RedisCluster):
    def execute_command(self, *args: Any, **options: Any) -> Any:
        with _as_connection_errors():
            return super().execute_command(*args, **options)  # type: ignore[no-untyped-call]

    def pipeline(self, transaction: Any = None, shard_hint: Any = None) -> Any:
        pipeline = super().pipeline(transaction, shard_hint)  # type: ignore[no-untyped-call]
        pipeline.execute = _as_connection_errors()(pipeline.execute)
        return pipeline
