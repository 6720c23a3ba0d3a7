"""Serves a WSGI application over ASGI, from a few threads.

Granian's own WSGI drops the raw path, which alone tells a slash in an id from one in a route;
its ASGI keeps it. Here a request crosses to a thread and back once, where general adapters
cross for each part of the request and of the answer.
"""

import asyncio
import io
import json
import sys
from collections.abc import Awaitable, Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import unquote
from wsgiref.types import WSGIApplication, WSGIEnvironment

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

_BUFFER_BYTES = 256 * 1024


class Bridge:
    """A body is read before it takes a thread, so that slow clients can't use them all up."""

    def __init__(self, application: WSGIApplication, *, threads: int, body_limit: int) -> None:
        self._application = application
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix="request")
        self._body_limit = body_limit

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        body = await self._read_body(receive)
        if body is None:
            return
        if len(body) > self._body_limit:
            await _send_all(send, _too_large(self._body_limit))
            return
        loop = asyncio.get_running_loop()

        def send_from_thread(messages: list[Message]) -> None:
            asyncio.run_coroutine_threadsafe(_send_all(send, messages), loop).result()

        environ = _environ(scope, body)
        rest = await loop.run_in_executor(self._threads, self._answer, environ, send_from_thread)
        await _send_all(send, rest)

    async def _read_body(self, receive: Receive) -> bytes | None:
        """Up to a little past the limit. None if the client left before it had sent it all."""
        body = bytearray()
        while len(body) <= self._body_limit:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message.get("body", b"")
            if not message.get("more_body"):
                break
        return bytes(body)

    def _answer(
        self, environ: WSGIEnvironment, send: Callable[[list[Message]], None]
    ) -> list[Message]:
        """Run the application. A long answer is sent as it comes; what is left is returned."""
        unsent: list[Message] = []
        buffer = bytearray()

        def start_response(
            status: str, headers: list[tuple[str, str]], exc_info: object = None, /
        ) -> Callable[[bytes], object]:
            unsent[:] = [_start(status, headers)]
            return buffer.extend

        chunks = self._application(environ, start_response)
        try:
            for chunk in chunks:
                buffer += chunk
                if len(buffer) >= _BUFFER_BYTES:
                    send([*unsent, _body(buffer, more=True)])
                    unsent.clear()
                    buffer.clear()
        finally:
            if hasattr(chunks, "close"):
                chunks.close()
        return [*unsent, _body(buffer, more=False)]


async def _send_all(send: Send, messages: Iterable[Message]) -> None:
    for message in messages:
        await send(message)


def _start(status: str, headers: list[tuple[str, str]]) -> Message:
    encoded = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]
    return {"type": "http.response.start", "status": int(status[:3]), "headers": encoded}


def _body(content: bytes | bytearray, *, more: bool) -> Message:
    return {"type": "http.response.body", "body": bytes(content), "more_body": more}


def _too_large(limit: int) -> list[Message]:
    problem = {
        "type": "about:blank",
        "title": "Content Too Large",
        "status": 413,
        "detail": f"A request's body may have at most {limit:,} bytes.",
    }
    return [
        _start("413", [("Content-Type", "application/problem+json")]),
        _body(json.dumps(problem).encode(), more=False),
    ]


def _environ(scope: Message, body: bytes) -> WSGIEnvironment:
    raw_path = scope["raw_path"].decode("latin-1")
    return {
        **_headers(scope["headers"]),
        # Counted here, since a chunked request declares none and Django would read nothing.
        "CONTENT_LENGTH": str(len(body)),
        "PATH_INFO": unquote(raw_path, encoding="latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "RAW_URI": raw_path,
        "REMOTE_ADDR": scope["client"][0],
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "wsgi.errors": sys.stderr,
        "wsgi.input": io.BytesIO(body),
        "wsgi.multiprocess": True,
        "wsgi.multithread": True,
        "wsgi.run_once": False,
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.version": (1, 0),
    }


def _headers(pairs: Iterable[tuple[bytes, bytes]]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for raw_name, raw_value in pairs:
        # In WSGI, X_Forwarded_For would pass for the X-Forwarded-For that a proxy vouches for.
        if b"_" in raw_name:
            continue
        name = raw_name.decode("latin-1").upper().replace("-", "_")
        key = name if name == "CONTENT_TYPE" else f"HTTP_{name}"
        value = raw_value.decode("latin-1")
        if key in headers:
            value = f"{headers[key]}{'; ' if name == 'COOKIE' else ','}{value}"
        headers[key] = value
    return headers
