"""Checks that the web server's address is free, has room for connections, and answers."""

import errno
import resource
import socket
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

from newsrec.base.config import Config
from newsrec.base.errors import UserError

_BIND_ADVICE = {
    errno.EADDRINUSE: "Stop the program that has that port, or choose another with --port.",
    errno.EACCES: "Choose a port above 1023 with --port, and put a proxy in front of it.",
}
_HOST_ADVICE = "Give --host an address of this machine, or 0.0.0.0 for all of them."
_OPEN_FILES = 65_536


def listening_address(config: Config) -> str:
    """Returns the host as an IP address, IPv4 if its name has both kinds."""
    try:
        found = socket.getaddrinfo(config.host, config.port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise UserError(f"There is no host named {config.host!r}. {_HOST_ADVICE}") from error
    return str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0])


def check_port_is_free(config: Config) -> None:
    """Raises UserError if the port is taken. Two Granians would silently share its requests."""
    address = listening_address(config)
    with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((address, config.port))
        except OSError as error:
            advice = _BIND_ADVICE.get(error.errno or 0, _HOST_ADVICE)
            raise UserError(
                f"Can't listen on {config.host} port {config.port}: {error.strerror}. {advice}"
            ) from error


def raise_open_file_limit() -> None:
    """Lets this process and its children hold many connections, where a shell allows 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < (wanted := min(hard, _OPEN_FILES)):
        with suppress(ValueError):  # macOS may allow less than its hard limit says
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def is_ready(config: Config) -> bool:
    try:
        with closing(HTTPConnection(urlsplit(config.local_origin).netloc, timeout=2)) as site:
            site.request("GET", "/readyz")
            return site.getresponse().status == HTTPStatus.OK
    except (OSError, HTTPException):
        return False
