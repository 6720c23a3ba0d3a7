"""Believes X-Forwarded headers from trusted proxies, and drops everyone else's."""

import logging
from collections.abc import Iterable
from ipaddress import IPv6Address, ip_address, ip_network
from wsgiref.types import WSGIEnvironment

UNTRUSTED = (
    "A request was forwarded by a proxy that NEWSREC_TRUSTED_PROXIES doesn't name. If the proxy is "
    "yours, add it: until then its visitors count as one network, for ranking and for rate limits."
)

logger = logging.getLogger(__name__)


class Proxies:
    def __init__(self, networks: Iterable[str]) -> None:
        self._networks = [ip_network(network, strict=False) for network in networks]
        self._has_warned = False

    def apply(self, environ: WSGIEnvironment) -> None:
        """Makes the request look as it did when it reached the outermost trusted proxy."""
        clients = environ.pop("HTTP_X_FORWARDED_FOR", "")
        scheme = environ.pop("HTTP_X_FORWARDED_PROTO", "")
        host = environ.pop("HTTP_X_FORWARDED_HOST", "")
        if not (clients or scheme or host):
            return
        if not self._trusts(environ.get("REMOTE_ADDR", "")):
            if clients and not self._has_warned:
                logger.warning(UNTRUSTED)
                self._has_warned = True
            return
        if clients:
            environ["REMOTE_ADDR"] = self._client(_values(clients))
        if _values(scheme)[-1] in ("http", "https"):
            environ["wsgi.url_scheme"] = _values(scheme)[-1]
        if host:
            environ["HTTP_HOST"] = _values(host)[-1]

    def _client(self, chain: list[str]) -> str:
        # Each proxy appends its peer, so whatever precedes the last untrusted one may be invented.
        return next((each for each in reversed(chain) if not self._trusts(each)), chain[0])

    def _trusts(self, text: str) -> bool:
        try:
            address = ip_address(text)
        except ValueError:
            return False
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or address
        return any(address in network for network in self._networks)


def _values(header: str) -> list[str]:
    return [value.strip() for value in header.split(",")]
