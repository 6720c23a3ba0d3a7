"""The Redis that a URL names: one server, or the cluster that it belongs to."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from django.conf import settings
from redis import Connection, ConnectionError, ConnectionPool, Redis, RedisCluster, TimeoutError
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.exceptions import AskError, MovedError, RedisClusterException, RedisError
from redis.retry import Retry

from newsrec.storage import patience
from newsrec.storage.redis_nodes import Command, Line, Node, guarded

Address = tuple[str, int]


class _Lines(threading.local):
    only: Line | None = None  # if the server is alone

    def __init__(self) -> None:
        self.by_address: dict[Address, Line] = {}


class Servers:
    def __init__(self, url: str | None = None) -> None:
        """By default, those of the settings. Nothing is done until they are first used."""
        self._url = url
        self._nodes: dict[Address, Node] = {}
        self._client: Any = None
        self._lines = _Lines()

    @cached_property
    def _options(self) -> dict[str, Any]:
        named: dict[str, Any] = parse_url(self._url or settings.REDIS_URL)  # type: ignore[no-untyped-call]
        usual = {} if "path" in named else {"host": "localhost", "port": 6379}
        return {"connection_class": Connection, "protocol": 2, "driver_info": None} | usual | named

    @property
    def _named(self) -> Address:
        return self._options.get("host", ""), self._options.get("port", 0)

    def client(self) -> Any:
        """It never retries: a script that timed out may have run."""
        if self._client is None:
            made = self._connect()
            # Another thread's may be in use by now, and a client that is dropped closes its pool.
            if self._client is None:
                self._client = made
        return self._client

    def ask(self, commands: Sequence[Command]) -> list[Any]:
        """Send pages' commands down this thread's lines. A reply may be an error."""
        if self._lines.only is None:
            if self._client is None and (named := self._node(self._named)).breaker.is_open:
                raise TimeoutError(f"{named.name} doesn't answer")
            if not isinstance(self.client(), Redis):
                return self._ask_cluster(commands)
            self._lines.only = Line(self._node(self._named))
        return self._lines.only.ask(commands)

    def _ask_cluster(self, commands: Sequence[Command]) -> list[Any]:
        places: dict[Address, list[int]] = defaultdict(list)
        for place, command in enumerate(commands):
            primary = self._client.get_node_from_key(command[3 if command[0] in _SCRIPTS else 1])
            places[primary.host, primary.port].append(place)
        replies: dict[int, Any] = {}
        for address, its in places.items():
            answers = self._ask_node(address, [commands[place] for place in its])
            replies.update(zip(its, answers, strict=True))
        return [self._followed(command, replies[place]) for place, command in enumerate(commands)]

    def _ask_node(self, address: Address, commands: Sequence[Command]) -> list[Any]:
        """Its failure is the reply to its own commands alone."""
        if (line := self._lines.by_address.get(address)) is None:
            line = self._lines.by_address[address] = Line(self._node(address))
        try:
            return line.ask(commands)
        except RedisError as error:
            if isinstance(error, ConnectionError):
                line.node.breaker.trip(patience.current.redis)  # its probe finds who takes over
            return [error] * len(commands)

    def _followed(self, command: Command, reply: Any) -> Any:
        if isinstance(reply, MovedError):
            self._client.nodes_manager.move_slot(reply)
            return self._ask_node(reply.node_addr, [command])[0]
        if isinstance(reply, AskError):  # the slot is on its way
            return self._ask_node(reply.node_addr, [("ASKING",), command])[1]
        return reply

    def _connect(self) -> Any:
        options: dict[str, Any] = self._options | {
            "connection_class": guarded(self._options["connection_class"], self._node_of),
            "socket_timeout": patience.current.redis,
            "socket_connect_timeout": min(3, patience.current.redis),
        }
        alone = Redis.from_pool(ConnectionPool(**options))
        if "path" in options or not alone.info("cluster").get("cluster_enabled"):
            return alone
        alone.close()
        options.pop("db", None)
        with _as_connection_errors():
            return _Cluster(retry=Retry(NoBackoff(), 0), **options)

    def _node_of(self, connection: Any) -> Node:
        return self._node((getattr(connection, "host", ""), getattr(connection, "port", 0)))

    def _node(self, address: Address) -> Node:
        if address not in self._nodes:
            where = {"host": address[0], "port": address[1]} if address[0] else {}
            node = Node(self._options | where, lambda: self._is_replaced(address))
            self._nodes.setdefault(address, node)
        return self._nodes[address]

    def _is_replaced(self, address: Address) -> bool:
        if isinstance(self._client, Redis | None):
            return False
        self._client.nodes_manager.initialize(
            disconnect_startup_nodes_pools=False, last_failed_node_name="{}:{}".format(*address)
        )
        return all((node.host, node.port) != address for node in self._client.get_primaries())


_SCRIPTS = ("EVALSHA", "EVAL")


@contextmanager
def _as_connection_errors() -> Iterator[None]:
    """redis-py's errors for a cluster that is out of reach aren't RedisErrors."""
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
