"""Serves a WSGI application over ASGI: pages on the event loop, and all else from a few threads.

Granian's own WSGI drops the raw path, which alone tells a slash in an id from one in a route;
its ASGI keeps it. Here a request crosses to a thread and back at most once, where general
adapters cross for each part of the request and of the answer.
"""

import asyncio
import io
import json
import sys
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http import HTTPStatus
from urllib.parse import unquote
from weakref import WeakValueDictionary
from wsgiref.types import WSGIApplication, WSGIEnvironment

from newsrec.base.greenlets import GreenletRunner
from newsrec.web.server.bodies import Bodies, BodyLimits, Disconnected, Message, Receive, Refused
from newsrec.web.server.request_kinds import RequestClassifier, RequestKind

Send = Callable[[Message], Awaitable[None]]

_BUFFER_BYTES = 256 * 1024


class Bridge:
    """An ASGI application that reads a body before taking a thread, so slow clients hold none."""

    def __init__(
        self, application: WSGIApplication, *, threads: int, limits: BodyLimits, mount: str = ""
    ) -> None:
        """Gives each kind of request its own `limits` and, but for pages, that many `threads`."""
        self._application = application
        self._classifier, self._greenlets = RequestClassifier(mount), GreenletRunner()
        self._threads: dict[RequestKind, ThreadPoolExecutor] = {
            kind: ThreadPoolExecutor(threads, kind.name.lower())
            for kind in RequestKind
            if kind is not RequestKind.PAGE
        }
        self._bodies = {kind: Bodies(limits) for kind in RequestKind}
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()  # by reader

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        raw_path = scope["raw_path"].decode("latin-1")
        kind, reader = self._classifier.classify(scope["method"], raw_path, scope["headers"])
        is_page = kind is RequestKind.PAGE
        if is_page and scope["method"] == "GET":
            start, body = await self._in_turn(reader, _environ(scope, raw_path, b""))
            await send(start)
            await send(body)
            return
        try:
            async with self._bodies[kind].read(receive) as content:
                environ = _environ(scope, raw_path, content)
                if is_page:
                    rest = await self._in_turn(reader, environ)
                else:
                    rest = await self._in_a_thread(kind, environ, send)
        except Disconnected:
            return
        except Refused as refused:
            rest = _refusal(refused)
        await _send_all(send, rest)

    async def _in_a_thread(
        self, kind: RequestKind, environ: WSGIEnvironment, send: Send
    ) -> list[Message]:
        loop = asyncio.get_running_loop()

        def send_from_thread(messages: list[Message]) -> None:
            asyncio.run_coroutine_threadsafe(_send_all(send, messages), loop).result()

        answer = partial(self._answer, environ, send_from_thread)
        return await loop.run_in_executor(self._threads[kind], answer)

    async def _in_turn(self, reader: str | None, environ: WSGIEnvironment) -> list[Message]:
        """Serves one reader's pages one by one, since all but one would otherwise rank again."""
        answer = partial(self._answer, environ, None)
        if reader is None:
            return await self._greenlets.run(answer)
        async with self._turns.setdefault(reader, asyncio.Lock()):
            return await self._greenlets.run(answer)

    def _answer(
        self, environ: WSGIEnvironment, send: Callable[[list[Message]], None] | None
    ) -> list[Message]:
        """Runs the application, and returns what is unsent. A long answer is sent as it comes."""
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
                if send and len(buffer) >= _BUFFER_BYTES:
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


def _refusal(refused: Refused) -> list[Message]:
    status = refused.status
    problem = {
        "type": "about:blank",
        # Python has this name for 413 only from 3.13.
        "title": "Content Too Large" if status == 413 else status.phrase,
        "status": status,
        "detail": refused.detail,
    }
    headers = [("Content-Type", "application/problem+json")]
    if status == HTTPStatus.SERVICE_UNAVAILABLE:
        headers.append(("Retry-After", "1"))
    return [_start(str(status), headers), _body(json.dumps(problem).encode(), more=False)]


def _environ(scope: Message, raw_path: str, body: bytes) -> WSGIEnvironment:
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
