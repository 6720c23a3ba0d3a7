"""The one way to request an address that a user or a feed supplied.

It is asynchronous because only cancellation bounds the whole of a request: a socket's timeout
starts again with each byte that a slow server sends.
"""

import asyncio
import socket
import ssl
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

import httpx

from newsrec import __version__
from newsrec.base.config import config
from newsrec.fetcher.addresses import is_allowed
from newsrec.fetcher.compression import check_size, decompress
from newsrec.fetcher.errors import FetchError, OverLimitError, StatusError

AGENT = "newsrec"

_HEADERS = {"User-Agent": f"{AGENT}/{__version__}", "Accept": "*/*", "Accept-Encoding": "gzip"}
_CONNECT_SECONDS = 5
# A look-up can't be cancelled, and a closing event loop would wait for those in its own pool.
_LOOKUPS = ThreadPoolExecutor(32, "lookup")


@dataclass(frozen=True)
class Limits:
    seconds: float
    size: int
    redirects: int = 5
    private_networks: tuple[str, ...] = ()

    @classmethod
    def configured(cls) -> "Limits":
        site = config()
        size = site.fetch_megabytes * 1_000_000
        return cls(site.fetch_seconds, size, private_networks=site.fetch_private_networks)


@dataclass(frozen=True)
class Request:
    """A request to make: a GET, or with a `body` a POST, which follows no redirect."""

    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = None
    follow_redirects: bool = True


@dataclass(frozen=True)
class FetchResponse:
    """A response, with the `url` that redirects led to. Only a GET's 2xx has its body read."""

    url: str
    status: int
    headers: httpx.Headers
    charset: str | None
    body: bytes

    @property
    def location(self) -> str | None:
        """The URL that this response redirects to, if it does."""
        if self.status not in (301, 302, 303, 307, 308) or "location" not in self.headers:
            return None
        try:
            return str(httpx.URL(self.url).join(self.headers["location"]))
        except (httpx.InvalidURL, ValueError):
            raise FetchError("redirects to something that is not an address") from None

    @property
    def is_transient(self) -> bool:
        return StatusError(self.status, None).is_transient

    def check_status(self) -> None:
        if not httpx.codes.is_success(self.status):
            raise StatusError(self.status, self.headers.get("retry-after"))

    def raise_if_transient(self) -> None:
        if self.is_transient:
            self.check_status()


async def fetch(request: Request, limits: Limits) -> FetchResponse:
    """Returns the response, whatever its status, or raises FetchError."""
    try:
        async with asyncio.timeout(limits.seconds):
            return await _follow(request, limits)
    except TimeoutError:
        cause = f"took more than {limits.seconds:g} s (NEWSREC_FETCH_SECONDS)"
        raise OverLimitError(cause) from None
    except (httpx.HTTPError, OSError) as error:
        raise FetchError(f"can't be fetched: {str(error) or type(error).__name__}") from error


def checked_url(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
        is_web = url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16
    except (httpx.InvalidURL, ValueError):
        is_web = False
    if not is_web:
        raise FetchError("is not an http(s) address, or leads to one that isn't")
    if url.userinfo:
        raise FetchError("holds a user name or a password, which are never sent")
    return url


async def _follow(request: Request, limits: Limits) -> FetchResponse:
    for _ in range(limits.redirects + 1):
        answer = await _ask(request, limits)
        if request.body is not None or not request.follow_redirects or not answer.location:
            return answer
        request = replace(request, url=answer.location)
    raise FetchError(f"redirects more than {limits.redirects} times")


async def _ask(request: Request, limits: Limits) -> FetchResponse:
    url = checked_url(request.url)
    *others, last = await _allowed_addresses(url.raw_host.decode(), limits)
    for address in others:
        with suppress(httpx.ConnectError, httpx.ConnectTimeout):
            return await _ask_at(address, url, request, limits)
    return await _ask_at(last, url, request, limits)


async def _allowed_addresses(host: str, limits: Limits) -> list[str]:
    lookup = _LOOKUPS.submit(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    try:
        found = [str(address[0]) for *_, address in await asyncio.wrap_future(lookup)]
    except (socket.gaierror, UnicodeError):
        raise FetchError(f"names the host {host}, which wasn't found") from None
    if allowed := [address for address in found if is_allowed(address, limits.private_networks)]:
        return allowed
    raise FetchError(
        f"leads to the private address {found[0]}; "
        "to allow that, add it to NEWSREC_FETCH_PRIVATE_NETWORKS"
    )


async def _ask_at(address: str, url: httpx.URL, request: Request, limits: Limits) -> FetchResponse:
    """Connects to the address that was checked: a second look-up could give another."""
    pinned = httpx.Request(
        "GET" if request.body is None else "POST",
        url.copy_with(host=address),
        headers={**_HEADERS, **request.headers, "Host": url.netloc.decode()},
        content=request.body,
        extensions={
            "sni_hostname": url.raw_host.decode(),
            "timeout": {"connect": _CONNECT_SECONDS},
        },
    )
    # A bare transport has no proxies, cookies or redirects of its own to get round the check.
    async with httpx.AsyncHTTPTransport(verify=_tls()) as transport:
        response = await transport.handle_async_request(pinned)
        is_wanted = response.is_success and request.body is None
        body = await _read(response, limits.size) if is_wanted else b""
    return FetchResponse(
        str(url), response.status_code, response.headers, response.charset_encoding, body
    )


async def _read(response: httpx.Response, limit: int) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        check_size(len(body), limit)
    coding = response.headers.get("content-encoding", "").lower()
    is_compressed = body and coding in ("gzip", "x-gzip", "deflate")
    return decompress(bytes(body), limit) if is_compressed else bytes(body)


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
