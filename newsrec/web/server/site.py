"""Sends each request to Django: pages through the middleware, and the API straight to its view."""

from collections.abc import Iterable
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest

from newsrec.base import greenlets
from newsrec.base.config import Config
from newsrec.pages.web_state import WebState
from newsrec.web.server.app_pages import AppPagesHandler
from newsrec.web.server.proxies import Proxies
from newsrec.web.server.routes import PROBES, Routes
from newsrec.web.state import ENVIRON_KEY

_API = "/api/v1/"
_API_DOCS = "/api/v1/docs"


class SiteApplication:
    """The site's WSGI application, whose API routes see their path still percent-encoded.

    WSGI's own path is decoded, which makes the id `a/related` look like a route of the id `a`.
    """

    def __init__(self, config: Config, state: WebState) -> None:
        self._state = state
        self._mount = config.mount
        self._proxies = Proxies(config.trusted_proxies)
        self._pages = WSGIHandler()
        self._app_pages = AppPagesHandler()
        self._bare = _BareHandler()
        self._routes = Routes()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self._proxies.apply(environ)
        encoded = self._unmounted(_encoded_path(environ))
        environ["SCRIPT_NAME"] = self._mount
        environ[ENVIRON_KEY] = self._state
        if encoded in PROBES or (encoded.startswith(_API) and not encoded.startswith(_API_DOCS)):
            environ["PATH_INFO"] = encoded
            return (self._in_greenlet if greenlets.in_greenlet() else self._bare)(
                environ, start_response
            )
        environ["PATH_INFO"] = self._unmounted(environ["PATH_INFO"])
        return (self._app_pages if greenlets.in_greenlet() else self._pages)(
            environ, start_response
        )

    def _in_greenlet(self, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        """Calls a view without middleware or signals, as the event loop has no SQL connections."""
        request = WSGIRequest(environ)
        view, arguments = self._routes.resolve(request.path_info)
        response = view(request, **arguments)
        start_response(f"{response.status_code} {response.reason_phrase}", list(response.items()))
        return [response.content]

    def _unmounted(self, path: str) -> str:
        """Returns the path without the site's prefix, which only some proxies have stripped."""
        if f"{path}/".startswith(f"{self._mount}/"):
            return path.removeprefix(self._mount) or "/"
        return path


class _BareHandler(WSGIHandler):
    def load_middleware(self, is_async: bool = False) -> None:
        self._view_middleware: list[object] = []
        self._template_response_middleware: list[object] = []
        self._exception_middleware: list[object] = []
        self._middleware_chain = convert_exception_to_response(self._get_response)  # type: ignore[attr-defined]


def _encoded_path(environ: WSGIEnvironment) -> str:
    # Not in the WSGI standard: gunicorn has the first name, uWSGI and waitress the second.
    target: str = environ.get("RAW_URI") or environ.get("REQUEST_URI") or ""
    if target.startswith("/"):
        return target.partition("?")[0]
    return quote(environ["PATH_INFO"], encoding="latin-1")
