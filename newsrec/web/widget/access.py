"""Authenticates the widget's requests: a public key, from one of its origins, within its limits."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from redis import RedisError
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from newsrec.models import ApiKey, Role
from newsrec.web.api import rate_limit
from newsrec.web.api.access import working_key
from newsrec.web.api.base import Route
from newsrec.web.api.problems import TooLarge
from newsrec.web.user_agents import from_crawler


class PublicKey(BaseAuthentication):
    """Sets `request.auth` to the key in the query. A header would cost the browser a preflight."""

    def authenticate(self, request: Request) -> tuple[None, ApiKey]:
        if not (given := request.query_params.get("key")):
            raise AuthenticationFailed("Send a public key, as `?key=KEY`.")
        key = working_key(request, given)
        if key.role != Role.PUBLIC:
            raise PermissionDenied("This needs a public key. Keep any other out of pages.")
        origin = request.META.get("HTTP_ORIGIN")
        # A page of newsrec's own origin sends none with a GET, and nor may a CDN.
        if origin not in key.origins and not (origin is None and is_shared(request)):
            raise PermissionDenied("The Origin header isn't one of those that this key lists.")
        return None, key


class PublicKeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = PublicKey
    name = "public_key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        description = "From `newsrec key create --role public`. It works only from its origins."
        return {"type": "apiKey", "in": "query", "name": "key", "description": description}


class WidgetRoute(Route):
    """A route that a public key opens. With a POST, a browser always sends its Origin."""

    authentication_classes = (PublicKey,)
    permission_classes = ()
    http_method_names = ["post"]
    body_bytes = 32 * 1024
    # Anyone may have the key, so a route that writes is shut while Redis can't count requests.
    open_without_redis = False

    def check_throttles(self, request: Request) -> None:
        if len(request.META.get("QUERY_STRING", "")) > self.body_bytes:
            raise TooLarge(f"A request's query may have up to {self.body_bytes:,} bytes.")
        try:
            count_requests(request)
        except RedisError:
            if not self.open_without_redis:
                raise

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        if getattr(request._request, "auth", None):  # `request.auth` would try a failed key again
            # Many CDNs ignore Vary, and would give one origin's answer to the key's others.
            allowed = "*" if is_shared(request) else request.META["HTTP_ORIGIN"]
            response["Access-Control-Allow-Origin"] = allowed
        return super().finalize_response(request, response, *args, **kwargs)


def key_of(request: Request) -> ApiKey:
    assert isinstance(request.auth, ApiKey)
    return request.auth


def count_requests(request: Request, cost: int = 1) -> None:
    count = rate_limit.count_shared if is_shared(request) else rate_limit.count
    count(key_of(request), request.META.get("REMOTE_ADDR", ""), cost)


def is_shared(request: Request) -> bool:
    """Returns whether caches may give the answer to anyone, so that only its URL may decide it."""
    return request.method in ("GET", "HEAD")


def may_record(request: Request) -> bool:
    """Returns False for a crawler or under Global Privacy Control, even if the page has consent."""
    return request.META.get("HTTP_SEC_GPC") != "1" and not from_crawler(request)
