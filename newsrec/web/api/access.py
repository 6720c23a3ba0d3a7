"""Authenticates a bearer key or a token, holds it to its rate limit, and checks its role."""

from contextlib import suppress
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from redis import RedisError
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from newsrec.audit.entries import Actor
from newsrec.base import clock
from newsrec.models import ApiKey, AuditEntry, Role
from newsrec.web.api import rate_limit, reader_tokens
from newsrec.web.api.reader_tokens import ReaderToken
from newsrec.web.state import state_of
from newsrec_core.article import Article


def working_key(request: Request, key: str) -> ApiKey:
    if (found := state_of(request).key_cache.find(key)) is None:
        raise AuthenticationFailed("This key is unknown, or has been revoked.")
    return found


def hold_to_limit(key: ApiKey, request: Request) -> None:
    if key.rate_limit:
        with suppress(RedisError):  # a limit is no reason to refuse what could be served
            rate_limit.count(key, request.META.get("REMOTE_ADDR", ""))


class BearerKey(BaseAuthentication):
    """Sets `request.user` to the key, and `request.auth` to its role.

    With a reader's token, they are the key that issued it and the token, which has no role.
    """

    def authenticate(self, request: Request) -> tuple[ApiKey, str | ReaderToken]:
        scheme, _, key = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer" or not key.strip():
            raise AuthenticationFailed("Send a key, as `Authorization: Bearer KEY`.")
        if key.strip().startswith(reader_tokens.PREFIX):
            token = reader_tokens.accepted(request, key.strip())
            return token.key, token
        found = working_key(request, key.strip())
        hold_to_limit(found, request)
        return found, found.role


def editions_of(request: Request) -> frozenset[str]:
    """Returns the casefolded editions that the request is bound to. None stands for all.

    A widget's request with a token has two keys, the public one and the token's, and both bind it.
    """
    keys = (key for key in (request.auth, request.user) if isinstance(key, ApiKey))
    if not (bounds := [frozenset(map(str.casefold, key.editions)) for key in keys if key.editions]):
        return frozenset()
    if not (common := frozenset.intersection(*bounds)):
        raise PermissionDenied("This token and this key have no edition in common.")
    return common


def is_servers(request: Request) -> bool:
    """Returns whether the request has a secret key, rather than a public one or a token."""
    return isinstance(request.auth, str)


def may_show(request: Request, article: Article) -> bool:
    """Returns whether the asker may know of an article. Only a server may before it is out."""
    is_out = article.published_at <= clock.now()
    return (is_out or is_servers(request)) and article.belongs_to(editions_of(request))


def actor_of(request: Request) -> Actor:
    key, is_admin = request.user, request.auth == Role.ADMIN
    assert isinstance(key, ApiKey)
    return Actor(key.name, AuditEntry.Via.API, is_admin, editions=frozenset(key.editions))


class IsServer(BasePermission):
    message = "This needs a server's key, which a public key or a reader's token doesn't replace."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.auth in (Role.SERVER, Role.EDITOR, Role.ADMIN)


class IsEditor(BasePermission):
    message = "This needs an editor's key."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.auth in (Role.EDITOR, Role.ADMIN)


class IsUnbound(BasePermission):
    message = "This concerns every edition, so it needs a key that is bound to none."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return not editions_of(request)


class BearerKeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerKey
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        description = (
            "From `newsrec key create`. For one reader's pages, layout and events, "
            "it may be a token from `POST /readers/{id}/token`."
        )
        return {"type": "http", "scheme": "bearer", "description": description}
