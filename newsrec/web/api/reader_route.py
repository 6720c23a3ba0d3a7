"""The base of the views that a reader's token opens. Every other view refuses one."""

from typing import Any

from django.http import HttpResponse
from rest_framework.request import Request

from newsrec.accounts import keys
from newsrec.web.api.base import Route, no_content
from newsrec.web.api.reader_tokens import ReaderToken, token_of
from newsrec_core.circle import NO_CIRCLE, Circle

TOKEN_BODY_BYTES = 128 * 1024

# A token isn't sent by the browser itself, as a cookie is, so any origin may use one that it has.
_READABLE = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "Retry-After, X-Request-ID",
}
_PREFLIGHT = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Idempotency-Key, X-Request-ID",
    "Access-Control-Max-Age": "86400",
}


class ReaderRoute(Route):
    """A route for a server's key, or for the token of the reader whom the request names."""

    def check_reader(self, request: Request, token: ReaderToken) -> None:
        """Raises PermissionDenied if the request is about anyone but the token's reader."""
        token.require_own(self.kwargs["id"])

    def dispatch(self, request: Any, *args: Any, **ids: str) -> Any:
        if request.method == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in request.META:
            return _with(_PREFLIGHT, no_content())
        response = super().dispatch(request, *args, **ids)
        # No page can read what a server's key is answered, so nobody builds on one left in a page.
        has_key = f" {keys.PREFIX}" in request.META.get("HTTP_AUTHORIZATION", "")
        return response if has_key else _with(_READABLE, response)

    def check_permissions(self, request: Request) -> None:
        if token := token_of(request):
            self.body_bytes = TOKEN_BODY_BYTES
            self.check_reader(request, token)
        else:
            super().check_permissions(request)


def circle_shown(request: Request, circle: Circle) -> Circle:
    """Returns the friends that an answer may name. A token is told no other reader's id."""
    return NO_CIRCLE if token_of(request) else circle


def _with(headers: dict[str, str], response: HttpResponse) -> HttpResponse:
    for name, value in headers.items():
        response[name] = value
    return response
