"""Tells whether a site is reached over HTTPS, as it should be if other machines can reach it."""

from collections.abc import Iterable
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.core import checks

from newsrec.base.config import Config, config

EXPOSED = "Other machines reach the site over plain HTTP, so keys and passwords travel unprotected."
ADVICE = (
    "Put a proxy with a certificate in front of it, and set NEWSREC_PUBLIC_URL to its https:// "
    "address. docs/deployment.md shows how."
)


def has_tls(config: Config) -> bool:
    return config.origin.startswith("https:")


def is_exposed(config: Config) -> bool:
    hosts = (config.host, urlsplit(config.origin).hostname or "")
    is_private = all(map(_is_loopback, hosts)) and not config.trusted_proxies
    return not has_tls(config) and not is_private


def behind_tls(application: WSGIApplication) -> WSGIApplication:
    """Takes each request to have come over HTTPS, unless a trusted proxy then says otherwise.

    Redirecting the requests of a proxy that doesn't say, or isn't trusted, would never end.
    """

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["wsgi.url_scheme"] = "https"
        return application(environ, start_response)

    return serve


def check_exposure(**_: Any) -> list[checks.CheckMessage]:
    """Warns `check --deploy` of plain HTTP. Django's warnings name settings users can't set."""
    return [checks.Warning(EXPOSED, ADVICE, id="newsrec.W001")] if is_exposed(config()) else []


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
