"""Connections to PostgreSQL that tell a slow statement from a hung server.

libpq waits for an answer for ever, and a hung server enforces no time-out of its own. So when
one is slow to come, a new connection finds out whether the server still answers at all.
"""

import time
from functools import cache
from typing import Any, TypeVar

import psycopg
from django.conf import settings
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.errors import ConnectionTimeout

from newsrec.storage.breaker import Breaker

Result = TypeVar("Result")

_LEAST_SECONDS = 2  # libpq's least `connect_timeout`
# A machine that has gone from the network is noticed in 20 seconds, and not in hours.
_TCP = {"keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 20_000}
_PSYCOPGS_OWN = ("autocommit", "context", "cursor_factory", "prepare_threshold", "row_factory")


def connect(conninfo: str = "", **options: Any) -> psycopg.Connection[Any]:
    """Connects as `psycopg.connect` does, with time-outs and a watch for a hung server."""
    own = {name: options.pop(name) for name in _PSYCOPGS_OWN if name in options}
    seconds = max(_LEAST_SECONDS, round(settings.STORE_TIMEOUTS.server))
    usual: dict[str, Any] = {"connect_timeout": seconds, **_TCP}
    address = make_conninfo("", **usual | conninfo_to_dict(conninfo, **options))
    breaker = _breaker(address)
    if breaker.is_open:
        raise _hung()
    autocommit = own.pop("autocommit", False)
    try:
        connection = _Watched.connect(address, autocommit=True, **own)
    except ConnectionTimeout:
        breaker.trip()
        raise
    connection.address = address
    connection.execute(f"SET lock_timeout = {round(settings.STORE_TIMEOUTS.lock * 1000)}")
    connection.autocommit = autocommit
    return connection


class _Watched(psycopg.Connection[Any]):
    address: str

    def wait(self, gen: PQGen[Result], *args: Any, **options: Any) -> Result:
        return super().wait(self._watching(gen), *args, **options)

    def _watching(self, steps: PQGen[Result]) -> PQGen[Result]:
        """Relays psycopg's steps, checking the server. It is resumed ten times a second if idle."""
        heard = checked = time.monotonic()
        try:
            wanted = next(steps)
            while True:
                ready = yield wanted
                if ready:
                    heard = checked = time.monotonic()
                elif (
                    _breaker(self.address).is_open
                    or time.monotonic() > heard + settings.STORE_TIMEOUTS.statement
                ):
                    self._give_up()
                elif time.monotonic() > checked + settings.STORE_TIMEOUTS.server:
                    self._check()
                    checked = time.monotonic()
                wanted = steps.send(ready)
        except StopIteration as done:
            result: Result = done.value
            return result

    def _check(self) -> None:
        try:
            _probe(self.address)
        except ConnectionTimeout:
            _breaker(self.address).trip()
            self._give_up()

    def _give_up(self) -> None:
        self.pgconn.finish()
        raise _hung()


@cache
def _breaker(address: str) -> Breaker:
    return Breaker("PostgreSQL", lambda: _probe(address))


def _probe(address: str) -> None:
    """Tries a new connection, and raises ConnectionTimeout if it hangs. A refusal is no hang."""
    try:
        psycopg.connect(address).close()
    except ConnectionTimeout:
        raise
    except psycopg.OperationalError:
        pass


def _hung() -> psycopg.OperationalError:
    return psycopg.OperationalError("the server doesn't answer")
