"""Reads requests' bodies within limits on their size, their time and their total memory.

Granian has none of these, and accepts any number of connections.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]

REQUEST_BYTES = 32 * 1024  # about what a request holds besides its body


@dataclass(frozen=True)
class BodyLimits:
    size: int  # the bytes of one body
    memory: int = 128 * 1024 * 1024  # the bytes of all requests that are arriving or unanswered
    pause: float = 20  # the seconds for which a client may send nothing
    rate: int = 4000  # the bytes a second that it must average, after a head start of one pause


@dataclass
class Refused(Exception):
    status: HTTPStatus
    detail: str


class Disconnected(Exception):
    """The client left before it had sent its whole body."""


class _Request:
    def __init__(self) -> None:
        self.held = 0  # bytes
        self.timeout = asyncio.timeout(None)
        self.evicted = False


class Bodies:
    """The bodies that one event loop holds for one kind of request.

    When memory is short, the body that has been arriving for longest is evicted, so that those
    which never end can't keep out one that is sent quickly.
    """

    def __init__(self, limits: BodyLimits) -> None:
        self._limits, self._held = limits, 0
        self._arriving: dict[_Request, None] = {}  # oldest first

    @asynccontextmanager
    async def read(self, receive: Receive) -> AsyncIterator[bytes]:
        """Yields a whole body, counted until the block ends. Raises Refused or Disconnected."""
        request = _Request()
        try:
            yield await self._read(request, receive)
        finally:
            self._held -= request.held

    async def _read(self, request: _Request, receive: Receive) -> bytes:
        limits, now, body = self._limits, asyncio.get_running_loop().time, bytearray()
        began, more = now(), True
        self._arriving[request] = None
        try:
            async with request.timeout:
                self._hold(request, REQUEST_BYTES)
                while more and not request.evicted:
                    earned = min(now(), began + len(body) / limits.rate)
                    request.timeout.reschedule(earned + limits.pause)
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise Disconnected
                    part, more = message.get("body", b""), message.get("more_body", False)
                    if len(body) + len(part) > limits.size:
                        detail = f"A request's body may have at most {limits.size:,} bytes."
                        raise Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, detail)
                    body += part
                    self._hold(request, len(part))
        except TimeoutError:
            if not request.evicted:
                raise Refused(HTTPStatus.REQUEST_TIMEOUT, "The body came too slowly.") from None
        finally:
            self._arriving.pop(request, None)
        if request.evicted:
            raise Refused(HTTPStatus.SERVICE_UNAVAILABLE, "The server is too busy. Try again.")
        return bytes(body)

    def _hold(self, request: _Request, size: int) -> None:
        request.held += size
        self._held += size
        while self._held > self._limits.memory and not request.evicted:
            self._evict(next(iter(self._arriving)))

    def _evict(self, request: _Request) -> None:
        del self._arriving[request]
        self._held -= request.held
        request.held, request.evicted = 0, True
        if not request.timeout.expired():
            request.timeout.reschedule(0)
