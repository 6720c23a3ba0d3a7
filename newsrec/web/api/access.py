"""Authenticates a bearer key, holds it to its rate limit, and checks its role."""

from contextlib import suppress
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from redis import RedisError
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from newsrec.audit.entries import Actor
from newsrec.models import ApiKey, AuditEntry, Role
from newsrec.web.api import rate_limit
from newsrec.web.state import state_of


def working_key(request: Request, key: str) -> ApiKey:
    if (found := state_of(request).key_cache.find(key)) is None:
        raise AuthenticationFailed("This key is unknown, or has been revoked.")
    return found


def hold_to_limit(key: ApiKey, request: Request) -> None:
    if key.rate_limit:
        with suppress(RedisError):  # a limit is no reason to refuse what could be served
            rate_limit.count(key, request.META.get("REMOTE_ADDR", ""))


class BearerKey(BaseAuthentication):
    """Sets `request.user` to the key, and `request.auth` to its role."""

    def authenticate(self, request: Request) -> tuple[ApiKey, str]:
        scheme, _, key = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer" or not key.strip():
            raise AuthenticationFailed("Send a key, as `Authorization: Bearer KEY`.")
        found = working_key(request, key.strip())
        hold_to_limit(found, request)
        return found, found.role


def editions_of(request: Request) -> frozenset[str]:
    """Returns the casefolded editions that the request's key is bound to. None stands for all."""
    key = request.auth if isinstance(request.auth, ApiKey) else request.user
    assert isinstance(key, ApiKey)
    return frozenset(map(str.casefold, key.editions))


def actor_of(request: Request) -> Actor:
    return Actor(str(request.user), AuditEntry.Via.API, is_admin=request.auth == Role.ADMIN)


class IsServer(BasePermission):
    message = "A public key opens only the widget's routes. This needs a server's key."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.auth in (Role.SERVER, Role.EDITOR, Role.ADMIN)


class IsEditor(BasePermission):
    message = "This needs an editor's key."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.auth in (Role.EDITOR, Role.ADMIN)


class BearerKeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerKey
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From `newsrec key create`."}
