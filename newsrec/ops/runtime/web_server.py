"""One web process: Granian's HTTP server around the site's application.

Each listens on a socket of its own, once it is ready, and Linux deals the connections out.
"""

import asyncio
import signal

import uvloop
from django.utils.module_loading import import_string
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.server.embed.asyncio import Server

from newsrec.base.config import Config
from newsrec.ops.runtime.listening import listening_address

_HEADER_BYTES = 96 * 1024  # of a request's line and headers together; a URL may have 64 KiB
_BACKLOG = 1024


def serve(config: Config) -> None:
    uvloop.run(_serve(config, import_string("newsrec.asgi.application")))


async def _serve(config: Config, application: object) -> None:
    server = Server(
        application,
        address=listening_address(config),
        port=config.port,
        interface=Interfaces.ASGINL,
        websockets=False,
        backlog=_BACKLOG,
        # HTTP/2 is the proxy's to speak. Here its idle connections would never be closed.
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(max_buffer_size=_HEADER_BYTES),
        log_level=LogLevels.error,
        log_dictconfig={"loggers": {"_granian": {"handlers": [], "propagate": True}}},
    )
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, server.stop)
    await server.serve()
